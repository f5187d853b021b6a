import { expect, test } from 'vitest';
import { tokenOf } from '../../support/server.ts';
import { refusal, type SharedTeam } from '../engines.ts';

export function memberCases(team: SharedTeam) {
  const update = (userId, body) => team.admin.api.updateMember({ params: { userId }, body });

  test('the last admin can be neither demoted nor disabled', async () => {
    expect(await refusal(update(team.admin.id, { role: 'member' }))).toBe('409 last_admin');
    expect(await refusal(update(team.admin.id, { disabled: true }))).toBe('409 last_admin');
    expect((await team.admin.api.getMe()).role).toBe('admin');
  });

  test("a former admin's invitations still work but make no admin, and a disabled one's are withdrawn", async () => {
    const { id, api } = await team.member();
    await update(id, { role: 'admin' });
    const invite = (name, role) => api.createInvitation({ body: { email: `${name}@example.invalid`, role } });
    const links = [await invite('new-hire', 'member'), await invite('second-self', 'admin')];
    const read = ({ url }) => team.stranger.readLink({ body: { token: tokenOf(url) } });
    await update(id, { role: 'member' });
    expect(await Promise.all(links.map(read))).toMatchObject([{ role: 'member' }, { role: 'member' }]);
    await update(id, { disabled: true });
    for (const link of links) expect(await refusal(read(link))).toBe('410 link_expired');
    const { items } = await team.admin.api.listAudit({ query: { target: 'second-self' } });
    expect(items.map(({ action }) => action)).toEqual(['invitation.delete', 'invitation.update', 'invitation.create']);
  });

  test('adding someone to a project again leaves their role alone', async () => {
    const { id: userId, api } = await team.member();
    const params = { projectId: await team.project() };
    await team.admin.api.addProjectMember({ params, body: { userId, role: 'operator' } });
    const again = team.admin.api.addProjectMember({ params, body: { userId, role: 'viewer' } });
    expect(await refusal(again)).toBe('409 already_member');
    expect((await api.getMe()).projects).toMatchObject([{ role: 'operator' }]);
  });

  test('a member cannot be invited again', async () => {
    expect(await refusal(team.admin.api.createInvitation({ body: { email: team.admin.email } }))).toBe(
      '409 already_member',
    );
  });

  test('pages of members follow on with none missed or repeated', async () => {
    for (const name of ['page.a', 'page-b', 'page_c']) await team.member(name);
    const emails: string[] = [];
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page = await team.admin.api.listMembers({ query: { limit: 2, cursor } });
      emails.push(...page.items.map(({ email }) => email));
      cursor = page.next;
    }
    expect(emails).toEqual((await team.admin.api.listMembers()).items.map(({ email }) => email).sort());
  });

  test('a role in a project is given, changed and taken away', async () => {
    const { id: userId, api, email } = await team.member();
    const params = { projectId: await team.project('shop'), userId };
    await team.admin.api.setProjectMember({ params, body: { role: 'viewer' } });
    await team.admin.api.setProjectMember({ params, body: { role: 'operator' } });
    expect((await api.getMe()).projects).toEqual([{ id: params.projectId, name: 'shop', role: 'operator' }]);
    expect((await api.listProjectMembers({ params })).items).toMatchObject([{ email, role: 'operator' }]);
    await team.admin.api.removeProjectMember({ params });
    expect(await refusal(api.listProjectMembers({ params }))).toBe('403 forbidden');
    expect(await refusal(team.admin.api.listProjectMembers({ params: { projectId: 'none' } }))).toBe('404 not_found');
  });
}
