import { beforeEach, expect, test } from 'vitest';
import { deleteUnheldVariants } from '../../../src/server/inventory/unheld-variants.ts';
import { refusal, type SharedTeam } from '../engines.ts';
import { daysAgo, reported, reportOf } from './reports.ts';

export function inventoryCases(team: SharedTeam) {
  const switchTo = (enabled) => team.admin.api.setInventorySettings({ body: { enabled } });
  const installs = async (query, { api } = team.admin) =>
    (await api.listInstalls({ query })).items.map(({ machine, name, status }) => `${machine.name} ${name} ${status}`);
  const send = (body, { api } = team.admin) => api.reportInventory({ body });
  beforeEach(async () => {
    await switchTo(false);
    await switchTo(true);
    await team.admin.api.setPolicy({ body: { policy: {} } });
  });

  test('switched off, it deletes every report and takes none', async () => {
    await send(reportOf('laptop', [reported('pdf')]));
    expect(await installs({})).toEqual(['laptop pdf ok']);
    await switchTo(false);
    expect(await refusal(send(reportOf('laptop', [])))).toBe('409 inventory_off');
    expect(await installs({})).toEqual([]);
  });

  test('it says who has a skill and at which version, and a member sees and replaces only their own', async () => {
    const ada = await team.member();
    const first = reportOf('one', [reported('pdf'), reported('xlsx')]);
    await send(first);
    await send({ ...reportOf('two', [reported('pdf')]), machineId: first.machineId }, { ...team.admin, api: ada.api });
    await send({ ...first, skills: [reported('pdf', { version: 'v2' })] });
    await team.withStore(({ database }) => deleteUnheldVariants(database));
    expect(await team.withStore(({ db }) => db.selectFrom('skillVariants').select('id').execute())).toHaveLength(2);

    const { api } = team.admin;
    expect((await api.listInventorySkills()).items).toMatchObject([{ name: 'pdf', machines: 2, versions: 2 }]);
    const versions = await api.listInstalledVersions({ query: { name: 'pdf' } });
    expect(versions.items.map(({ version, machines }) => `${version} ${machines}`)).toEqual(['v2 1', 'v1 1']);
    const page = await api.listInstalls({ query: { name: 'pdf', limit: 1 } });
    expect(await installs({ name: 'pdf', cursor: page.next })).toEqual(['two pdf ok']);
    expect((await ada.api.listMachines()).items.map(({ name }) => name)).toEqual(['two']);
    expect(await refusal(ada.api.getMachine({ params: { machineId: page.items[0].machine.id } }))).toBe(
      '404 not_found',
    );
  });

  test('a copy under another name is among those that have the skill', async () => {
    await send(reportOf('one', [reported('my-forms', { facts: { originalName: 'forms' } })]));
    expect(await installs({ name: 'forms' })).toEqual(['one my-forms ok']);
  });

  test('it finds what is revoked or forbidden on machines that have not heard', async () => {
    const { digest, version } = await team.publish('bad');
    const gone = reported('gone', { digest, copy: { status: 'missing' } });
    const stray = reported('stray', { facts: { sourceNames: ['other/skills'] } });
    await send(reportOf('laptop', [reported('renamed', { sourceDigest: digest }), gone, stray, reported('fine')]));
    expect(await installs({ only: 'refused' })).toEqual([]);
    await team.admin.api.revokeSkill({ params: { name: 'bad', version }, body: { reason: 'It leaks' } });
    await team.admin.api.setPolicy({ body: { policy: { allowedSources: ['acme/*'] } } });
    expect(await installs({ only: 'refused' })).toEqual(['laptop renamed revoked', 'laptop stray forbidden']);
  });

  test('it names unguarded and silent machines, and skills that nobody uses', async () => {
    const { api } = team.admin;
    const unused = (lastUsed) => ({ copy: { lastUsed } });
    await send(reportOf('good', [reported('used'), reported('old', unused(daysAgo(40).slice(0, 10)))]));
    await send(
      reportOf('open', [reported('used', unused(null)), reported('never', unused(null))], {
        agents: [{ id: 'codex', guard: 'blocked' }],
      }),
    );
    await send(reportOf('quiet', []));
    await team.withStore(({ db }) =>
      db
        .updateTable('machines')
        .set({ reportedAt: daysAgo(8) })
        .where('name', '=', 'quiet')
        .execute(),
    );
    const named = async (state) => (await api.listMachines({ query: { state } })).items.map(({ name }) => name);
    expect([await named('unguarded'), await named('silent')]).toEqual([['open'], ['quiet']]);
    expect((await api.listInventorySkills({ query: { unusedDays: 30 } })).items).toMatchObject([
      { name: 'never', guardedMachines: 0 },
      { name: 'old', guardedMachines: 1 },
    ]);
  });

  test('a draft of policy names whom it would newly break, and is not saved', async () => {
    const { api } = team.admin;
    await send(
      reportOf('laptop', [
        reported('calls', {
          facts: { upstreamNames: ['octo/tools'], capabilities: [{ kind: 'host', value: 'api.invalid' }] },
        }),
        reported('large', {
          facts: { licence: 'GPL-3.0-only', size: { files: 3, largestBytes: 900, totalBytes: 1000 } },
        }),
        reported('loose', { facts: { sourceNames: undefined, unapprovedAt: '.claude/skills/loose' } }),
        reported('barred', { copy: { status: 'forbidden' } }),
      ]),
    );
    const broken = async (policy) => (await api.previewPolicy({ body: { policy } })).items.map(({ name }) => name);
    expect(await broken({ forbiddenCapabilities: ['host:*.invalid'] })).toEqual(['calls']);
    expect(await broken({ limits: { fileBytes: 899 } })).toEqual(['large']);
    expect(await broken({ limits: { fileBytes: 900, totalBytes: 1000, files: 3 } })).toEqual([]);
    expect(await broken({ deniedSkills: ['acme/skills@c*'] })).toEqual(['calls']);
    expect(await broken({ deniedSkills: ['LOOSE', reported('large').digest] })).toEqual(['large', 'loose']);
    expect(await broken({ deniedSkills: ['octo/*'] })).toEqual(['calls']);
    expect(await broken({ allowedLicences: ['MIT'] })).toEqual(['large']);
    expect(await broken({ allowedLicences: ['GPL-*'] })).toEqual([]);
    expect(await broken({ requireApproved: true })).toEqual(['loose']);
    expect(await broken({ requireApproved: true, approvedPaths: ['./.claude'] })).toEqual([]);
    expect(await broken({ signers: [{ source: 'acme/*', required: true }] })).toEqual(['calls', 'large']);
    const policy = { forbiddenCapabilities: ['tool:Bash(git push*)', 'tool:Bash(*)'] };
    expect((await api.previewPolicy({ body: { policy } })).unjudged).toEqual(['tool:Bash(git push*)']);
    expect(await refusal(broken({ misspelt: true }))).toBe('422 invalid_policy');
    expect((await api.getPolicy()).policy).toEqual({});
  });

  test("each list exports as CSV, in which a user's text is no formula", async () => {
    const { api } = team.admin;
    await send(reportOf('=1+1', [reported('@sum,"x"')]));
    const files = [
      api.exportMachines(),
      api.exportInventorySkills(),
      api.exportInstalls(),
      api.exportPolicyImpact({ body: { policy: { allowedSources: ['none'] } } }),
    ];
    const [machines, skills, ...lists] = (await Promise.all(files)).map((bytes) => Buffer.from(bytes).toString());
    for (const text of [machines, ...lists]) expect(text).toContain(`,"'=1+1",`);
    for (const text of [skills, ...lists]) expect(text).toContain(`"'@sum,""x""",`);
    const [{ id }] = (await api.listMachines({ query: { q: '=1+1' } })).items;
    for (const text of [machines, ...lists]) expect(text).toContain(id);
  });
}
