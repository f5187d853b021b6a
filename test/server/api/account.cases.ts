import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { readArchive } from '../../../src/archive/read-archive.ts';
import { teamLimits } from '../../../src/skill/limits.ts';
import { executable, skillText } from '../../support/files.ts';
import { skillArchive } from '../../support/server.ts';
import { refusal, type SharedTeam } from '../engines.ts';

export function accountCases(team: SharedTeam) {
  const push = async ({ api }, name, files = {}) =>
    api.pushAccountSkill({ params: { name }, body: await skillArchive(name, files) });
  const exported = async ({ api }) => {
    const skills = {};
    for await (const { name, archive } of await api.exportAccountSkills()) skills[name] = archive;
    return skills;
  };
  const params = { name: 'notes' };

  test('each change is a new version, and earlier ones are kept with their execute bits', async () => {
    const ada = await team.member();
    await push(ada, 'notes', { 'run.sh': executable('echo one') });
    expect(await push(ada, 'notes', { 'run.sh': 'echo one' })).toMatchObject({
      version: 2,
      changed: true,
      executables: [],
    });
    expect((await ada.api.listAccountSkills()).items).toMatchObject([{ name: 'notes', version: 2, fileCount: 2 }]);
    expect((await ada.api.listAccountVersions({ params })).items.map(({ version }) => version)).toEqual([2, 1]);
    expect((await ada.api.getAccountSkill({ params })).files[1]).toMatchObject({ path: 'run.sh', size: 8 });

    const [, script] = await readArchive(await ada.api.pullAccountSkill({ params, query: { version: 1 } }), teamLimits);
    expect([script.path, Buffer.from(script.bytes).toString(), script.executable]).toEqual([
      'run.sh',
      'echo one',
      true,
    ]);
  });

  test('pushes at the same time each get a version', async () => {
    const ada = await team.member();
    const pushed = await Promise.all([1, 2, 3, 4, 5].map((n) => push(ada, 'notes', { n: String(n) })));
    expect(pushed.map(({ version }) => version).sort((a, b) => a - b)).toEqual([1, 2, 3, 4, 5]);
  });

  test('an account holds 1,000 MB with its earlier versions, and says how to make room', async () => {
    const [ada, bo] = [await team.member(), await team.member()];
    await push(ada, 'notes');
    await push(ada, 'notes', { n: '2' });
    await team.withStore(({ db }) =>
      db
        .updateTable('accountSkills')
        .set({ storedBytes: 1000 * 1024 ** 2 - 150_000 })
        .where((is) => is.and({ userId: ada.id, version: 1 }))
        .execute(),
    );
    const pushLarge = (name) => push(ada, name, { blob: randomBytes(100_000) });
    const outcomes = await Promise.all(['a', 'b', 'c'].map((name) => refusal(pushLarge(name))));
    expect(outcomes.sort()).toEqual(['409 account_full', '409 account_full', 'not refused']);
    await expect(pushLarge('d')).rejects.toMatchObject({
      message: 'your account is full: it may hold 1000 MB, earlier versions included',
      hint: expect.stringMatching(/account delete NAME.*The largest: notes \(1000 MB\), [abc] \(9\d KB\)$/),
    });
    expect((await push(ada, 'notes', { n: '2' })).changed).toBe(false);
    expect((await push(bo, 'notes')).changed).toBe(true);
    await ada.api.deleteAccountSkill({ params });
    expect((await pushLarge('d')).changed).toBe(true);
  });

  test('an account holds 20,000 versions, however small', async () => {
    const ada = await team.member();
    await push(ada, 'notes');
    await team.withStore(({ db }) =>
      sql`with recursive numbers(n) as (select 2 union all select n + 1 from numbers where n < 19999)
        insert into "accountSkills" select "userId", 'old', n, '', 1, summary, files, "createdAt"
        from numbers, "accountSkills" where "userId" = ${ada.id}`.execute(db),
    );
    await push(ada, 'last');
    await expect(push(ada, 'more')).rejects.toMatchObject({
      code: 'account_full',
      hint: expect.stringContaining('old (19,998 versions)'),
    });
  });

  test('the export holds the newest of each skill, large or small, and none that was deleted', async () => {
    const ada = await team.member();
    const wanted = { a: { n: '2' }, large: { blob: randomBytes(1_300_000) }, z: {} };
    await push(ada, 'a');
    await push(ada, 'notes');
    const archives = {};
    for (const [name, files] of Object.entries(wanted)) {
      await push(ada, name, files);
      archives[name] = Buffer.from(await skillArchive(name, files)).toString('base64');
    }
    const blobCount = () =>
      team.withStore(async ({ db }) => (await db.selectFrom('blobs').select('id').execute()).length);
    const before = await blobCount();
    await ada.api.deleteAccountSkill({ params });
    expect(await blobCount()).toBe(before - 1);
    expect(await exported(ada)).toEqual(archives);
  });

  test("nobody reaches another member's skill, not even an admin", async () => {
    const [ada, bo] = [await team.member(), await team.member()];
    await push(ada, 'notes');
    for (const { api } of [bo, team.admin]) {
      for (const call of [api.getAccountSkill, api.pullAccountSkill, api.listAccountVersions, api.deleteAccountSkill])
        expect(await refusal(call({ params }))).toBe('404 not_found');
    }
    expect(await exported(bo)).toEqual({});
    expect((await push(bo, 'notes', { n: '1' })).version).toBe(1);
    expect((await ada.api.getAccountSkill({ params })).fileCount).toBe(1);
  });

  test('the database holds no description, file name or archive in the clear', async () => {
    const ada = await team.member();
    const files = { 'SKILL.md': skillText('notes', { description: 'private-words' }), 'private-name': '' };
    await push(ada, 'notes', files);
    const stored = await team.withStore(({ db }) =>
      db
        .selectFrom('accountSkills')
        .innerJoin('blobs', 'blobs.id', 'blobId')
        .selectAll()
        .where('userId', '=', ada.id)
        .executeTakeFirstOrThrow(),
    );
    const all = Buffer.concat([stored.summary, stored.files, stored.bytes]);
    expect(all.includes('private-')).toBe(false);
    expect(all.includes(Buffer.from(await skillArchive('notes', files)).subarray(10, 40))).toBe(false);
  });

  test('a row that is moved to another member in the database does not open', async () => {
    const [ada, bo] = [await team.member(), await team.member()];
    await push(ada, 'notes');
    await team.withStore(({ db }) =>
      db.updateTable('accountSkills').set({ userId: bo.id }).where('userId', '=', ada.id).execute(),
    );
    expect(await refusal(bo.api.pullAccountSkill({ params }))).toBe('500 internal');
    await expect(exported(bo)).rejects.toThrow();
    expect((await team.stranger.getHealth()).status).toBe('ok');
  });
}
