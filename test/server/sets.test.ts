import { afterAll, expect, test } from 'vitest';
import { cookieClient } from '../support/server.ts';
import { onEachEngine, refusal, sharedTeam } from './engines.ts';
import { startProvider } from './oidc-provider.ts';

const provider = await startProvider('okta');
afterAll(provider.stop);

onEachEngine((engine) => {
  const env = { ...provider.env, SKILLMOAT_OIDC_GROUPS_CLAIM: 'groups', SKILLMOAT_OIDC_SCOPES: 'groups' };
  const team = sharedTeam(engine, async () => env);
  const define = (name, terms) =>
    team.admin.api.createSet({ body: { name, required: true, skills: ['pdf'], ...terms } });
  const setsOf = async ({ api }) =>
    (await api.listSets()).items.map(({ name, isTaken }) => (isTaken ? name : `${name}?`));

  test('a set reaches everyone, a group or the members of a project, and nobody else sees it', async () => {
    await team.publish('pdf');
    const [ada, bo, projectId] = [await team.member(), await team.member(), await team.project()];
    await define('all', { everyone: true, required: false, skills: ['team:pdf', 'pdf'] });
    await define('grouped', { groups: ['Data / ML'] });
    await define('project', { projectIds: [projectId] });
    await team.admin.api.addToGroup({ body: { group: 'data / ml', userId: ada.id } });
    await team.admin.api.setProjectMember({ params: { projectId, userId: bo.id }, body: { role: 'viewer' } });
    await ada.api.chooseSet({ params: { name: 'all' }, body: { taken: true } });
    expect([await setsOf(ada), await setsOf(bo)]).toEqual([
      ['all', 'grouped'],
      ['all?', 'project'],
    ]);
    expect(await setsOf(team.admin)).toEqual(['all?', 'grouped?', 'project?']);
    expect((await ada.api.listSets()).items[0].skills).toEqual([{ name: 'pdf', version: 1, needs: [] }]);

    const leave = ({ api }, name) => refusal(api.chooseSet({ params: { name }, body: { taken: false } }));
    expect([await leave(ada, 'grouped'), await leave(bo, 'grouped')]).toEqual(['409 set_required', '404 not_found']);
    await team.admin.api.removeFromGroup({ query: { group: 'data / ml', userId: ada.id } });
    await team.admin.api.deleteSet({ params: { name: 'all' } });
    expect(await setsOf(ada)).toEqual([]);
  });

  test('a set needs approved skills, someone to be for, and a name of its own; an edit cannot undo a newer one', async () => {
    expect(await refusal(define('a', { everyone: true, skills: ['nothing'] }))).toBe('409 not_approved');
    expect(await refusal(define('a', {}))).toBe('400 invalid_request');
    expect(await refusal(define('grouped', { everyone: true }))).toBe('409 name_taken');
    const { updatedAt } = await define('a', { groups: ['one'] });
    const edit = (groups) =>
      team.admin.api.updateSet({ params: { name: 'a' }, body: { required: true, skills: ['pdf'], groups, updatedAt } });
    await edit(['two']);
    expect(await refusal(edit(['three']))).toBe('409 stale');
    const { items } = await team.admin.api.listAudit({ query: { action: 'set.update' } });
    expect(items).toMatchObject([{ changes: { groups: { before: ['one'], after: ['two'] } } }]);
  });

  test("each sign-in replaces a member's groups from single sign-on, and leaves those that an admin gave", async () => {
    const { id: userId, email } = await team.member();
    await team.admin.api.addToGroup({ body: { group: 'by hand', userId } });
    async function groupsAfter(claims) {
      const { api, send } = cookieClient(team.url);
      const { url } = await api.startSingleSignOn({ body: { next: '/' } });
      expect(new URL(url).searchParams.get('scope')).toContain('groups');
      await send(provider.authorize(url, { sub: email, email, email_verified: true, ...claims }));
      const { items } = await team.admin.api.listGroups();
      return items.flatMap(({ name, members }) => (members.some(({ id }) => id === userId) ? name : []));
    }
    expect(await groupsAfter({ groups: ['eng', 'ops', 'eng', 7] })).toEqual(['by hand', 'eng', 'ops']);
    expect(await groupsAfter({ _claim_names: { groups: 'src1' } })).toEqual(['by hand', 'eng', 'ops']);
    expect(await groupsAfter({ groups: 'ops' })).toEqual(['by hand', 'ops']);
    expect(await groupsAfter({})).toEqual(['by hand']);
  });
});
