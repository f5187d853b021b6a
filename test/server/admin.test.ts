import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createClient } from '../../src/protocol/client.ts';
import { backUp } from '../../src/server/admin/backup.ts';
import { resetPassword } from '../../src/server/admin/create-admin.ts';
import { skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { cookieClient, password, serve, skillArchive, startTeam, tokenOf } from '../support/server.ts';
import { skipWithout } from '../support/skip.ts';
import { onEachEngine, refusal, stopsAfter } from './engines.ts';

const params = { name: 'notes' };
const newKey = () => randomBytes(32).toString('base64');

/** An environment in which the command dies at its nth call of a function of `node:fs`. */
function killedAt(name, nth = 1) {
  const code = `import fs from 'node:fs'; const real = fs.${name}; let calls = 0;
    fs.${name} = (...args) => ++calls === ${nth} ? process.kill(process.pid, 'SIGKILL') : real(...args);`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code)}` };
}

onEachEngine((engine) => {
  test.each(['from', 'to'])('a backup of a running server restores %s SQLite', async (direction) => {
    const machine = scratch();
    const [source, target] =
      direction === 'from' ? [{}, await engine.emptyDatabase()] : [await engine.emptyDatabase(), {}];
    const team = await stopsAfter(startTeam(machine, { env: source }));
    const archive = await skillArchive('notes', { blob: randomBytes(700_000) });
    await team.admin.api.pushAccountSkill({ params, body: archive });
    await team.publish('shared');
    await succeeds(machine.project.runWith({ env: source }, 'admin', 'backup', 'team.backup', '--data', team.data));
    const keys = readFileSync(join(team.data, 'keys.json'), 'utf8');
    expect(gunzipSync(readFileSync(machine.project.join('team.backup'))).includes(JSON.parse(keys).keys[0])).toBe(
      false,
    );

    const folder = machine.folder('restored');
    const restore = () =>
      machine.project.runWith({ env: target }, 'admin', 'restore', '-y', 'team.backup', '--data', folder.path);
    expect((await exits(1, restore())).stderr).toContain('keys.json');
    folder.write({ 'keys.json': keys });
    await succeeds(restore());
    expect((await exits(1, restore())).stderr).toContain('holds data already');

    const { url } = await stopsAfter(serve(machine, { data: folder.path, env: target }));
    const api = createClient({ url, token: team.admin.token });
    expect(Buffer.from(await api.pullAccountSkill({ params })).equals(archive)).toBe(true);
    expect((await api.searchSkills()).items).toMatchObject([{ name: 'shared' }]);
    await api.submitSkill({ params, body: skillText('notes') });
    expect((await api.listAudit({ query: { limit: 3 } })).items.map(({ action }) => action)).toEqual([
      'directory.submit',
      'backup.restore',
      'directory.approve',
    ]);
  });

  test('a restore takes tables in any order, and leaves out those of other programs', async () => {
    const machine = scratch();
    const team = await stopsAfter(startTeam(machine, { env: { SKILLMOAT_KEY: newKey() } }));
    await team.publish('shared');
    await backUp(team.context, { data: team.data, file: machine.project.join('whole') });
    const [heading, ...lines] = gunzipSync(readFileSync(machine.project.join('whole')))
      .toString()
      .trim()
      .split('\n');
    const end = lines.pop();
    const backup = (batches) => gzipSync([heading, ...batches, end, ''].join('\n'));
    machine.project.write({
      orphans: backup(lines.filter((line) => !line.startsWith('{"table":"users"'))),
      reversed: backup([...lines.toReversed(), '{"table":"spatial_ref_sys","rows":[{"srid":1}]}']),
    });
    const env = { ...(await engine.emptyDatabase()), SKILLMOAT_KEY: team.context.env.SKILLMOAT_KEY };
    const restore = (file) => machine.project.runWith({ env }, 'admin', 'restore', '-y', file, '--data', 'new');
    expect((await exits(1, restore('orphans'))).stderr).toMatch(/foreign key/i);
    expect((await succeeds(restore('reversed'))).stderr).toContain('spatial_ref_sys');
    const { url } = await stopsAfter(serve(machine, { data: machine.project.join('new'), env }));
    expect((await createClient({ url, token: team.admin.token }).searchSkills()).total).toBe(1);
  });

  test('a killed backup or restore leaves nothing that passes for whole, and the next one works', async () => {
    skipWithout('signals');
    const { project } = scratch();
    const source = { SKILLMOAT_KEY: newKey() };
    const env = { ...source, ...(await engine.emptyDatabase()) };
    const admin = (env, ...args) => project.runWith({ env }, 'admin', ...args);
    await succeeds(admin(source, 'create', '--email', 'a@example.invalid', '--data', 'old'));
    await admin({ ...source, ...killedAt('renameSync') }, 'backup', 'out/team', '--data', 'old');
    expect(readdirSync(project.join('out'))).toEqual([expect.stringMatching(/unfinished-backup$/)]);
    await succeeds(admin(source, 'backup', 'out/team', '--data', 'old'));
    expect(readdirSync(project.join('out'))).toEqual(['team']);

    // A pipe that never ends holds the restore inside its transaction. The padding is more than any buffer takes.
    execFileSync('mkfifo', [project.join('pipe')]);
    const words = [programs.skillmoat, 'admin', 'restore', '-y', 'pipe', '--data', 'new'];
    const { child, done } = project.start(process.execPath, words, { env });
    const padding = `{"table":"other","rows":[{"text":"${randomBytes(30_000).toString('hex')}"}]}\n`.repeat(50);
    const pipe = await open(project.join('pipe'), 'w');
    await pipe.writeFile(Buffer.concat([readFileSync(project.join('out/team')), gzipSync(padding)]));
    child.kill('SIGKILL');
    await Promise.all([done, pipe.close()]);
    for (const args of [['backup', 'empty'], ['rotate-key']])
      expect((await exits(1, admin(env, ...args, '--data', 'new'))).stderr).toContain("no server's data");
    await succeeds(admin(env, 'restore', '-y', 'out/team', '--data', 'new'));
  });

  test('after rotate-key a running server carries on, and the old key alone opens nothing', async () => {
    const [machine, env] = [scratch(), await engine.emptyDatabase()];
    const team = await stopsAfter(startTeam(machine, { env }));
    await team.admin.api.pushAccountSkill({ params, body: skillText('notes') });
    const rotated = await succeeds(
      machine.project.runWith({ env }, 'admin', 'rotate-key', '--data', team.data, '--json'),
    );
    expect(rotated.json().rewrapped).toBe(engine.name === 'postgres' ? 3 : 2);
    const ada = await team.member();
    await ada.api.pushAccountSkill({ params, body: skillText('notes') });

    const [fresh, old] = JSON.parse(readFileSync(join(team.data, 'keys.json'), 'utf8')).keys;
    await expect(serve(machine, { env: { ...env, SKILLMOAT_KEY: old } })).rejects.toThrow('not in SKILLMOAT_KEY');
    const { url } = await stopsAfter(serve(machine, { env: { ...env, SKILLMOAT_KEY: fresh } }));
    for (const { token } of [team.admin, ada])
      expect(await createClient({ url, token }).pullAccountSkill({ params })).toEqual(await skillArchive('notes'));
  });
});

test('rotate-key, killed before or after its new key is on disk, loses nothing', async () => {
  const machine = scratch();
  const team = await stopsAfter(startTeam(machine));
  await team.admin.api.pushAccountSkill({ params, body: skillText('notes') });
  const keys = () => JSON.parse(readFileSync(join(team.data, 'keys.json'), 'utf8')).keys;
  const rotate = (env) => machine.project.runWith({ env }, 'admin', 'rotate-key', '--data', team.data);
  for (const [call, count] of [
    ['renameSync', 1],
    ['fsyncSync', 2],
  ] as const) {
    await rotate(killedAt(call, count));
    expect(keys()).toHaveLength(count);
  }
  const { url } = await stopsAfter(serve(machine));
  const api = createClient({ url, token: team.admin.token });
  expect(await api.pullAccountSkill({ params })).toEqual(await skillArchive('notes'));
  expect((await api.listAudit({ query: { action: 'key' } })).items).toEqual([]);
  await succeeds(rotate({}));
});

test('a backup migrates nothing', async () => {
  const machine = scratch();
  const team = await stopsAfter(startTeam(machine));
  const migration = '003-directory';
  await team.withStore(({ db }) => db.deleteFrom('migrations').where('name', '=', migration).execute());
  const { file } = await backUp(team.context, { data: team.data, file: machine.project.join('early') });
  expect(gunzipSync(readFileSync(file)).toString()).not.toContain(migration);
});

test('`admin create` works before the first start, in a folder that only its owner can read', async () => {
  skipWithout('fileModes');
  const machine = scratch();
  const data = join(machine.root, 'server');
  const create = (...args) => machine.project.run('admin', 'create', '--data', data, ...args);
  await exits(2, create());
  await exits(2, create('--email', 'nobody'));
  const { token, passwordUrl } = (await succeeds(create('--email', 'Lead@example.invalid', '--json'))).json();
  for (const name of ['', 'keys.json', 'skillmoat.db']) expect(statSync(join(data, name)).mode & 0o077, name).toBe(0);

  const { url, setupUrl } = await stopsAfter(serve(machine, { data }));
  expect(setupUrl).toBeNull();
  expect(await createClient({ url, token }).getMe()).toMatchObject({ email: 'lead@example.invalid', role: 'admin' });
  expect((await cookieClient(url).api.useLink({ body: { token: tokenOf(passwordUrl), password } })).role).toBe('admin');
});

test('`admin reset-password` lets a member back in and ends their sessions', async () => {
  const machine = scratch();
  const team = await stopsAfter(startTeam(machine));
  const ada = await team.browserMember('ada');
  const reset = await succeeds(
    machine.project.run('admin', 'reset-password', '--email', ada.email, '--data', team.data, '--json'),
  );
  const body = { token: tokenOf(reset.json().passwordUrl), password: 'a different phrase' };
  expect(await cookieClient(team.url).api.useLink({ body })).toMatchObject({ id: ada.id, role: 'member' });
  expect(await refusal(ada.api.getMe())).toBe('401 unauthenticated');
});

test('changing a password voids a reset link that is still open', async () => {
  const team = await stopsAfter(startTeam(scratch()));
  const { api, email } = await team.browserMember('ada');
  const { passwordUrl } = await resetPassword(team.context, { data: team.data, email });
  await api.changePassword({ body: { current: password, password: 'a different phrase' } });
  expect(await refusal(api.readLink({ body: { token: tokenOf(passwordUrl) } }))).toBe('410 link_expired');
});

test('keys in the environment rotate from OLD to NEW,OLD to NEW', async () => {
  const { project } = scratch();
  const [old, fresh] = [newKey(), newKey()];
  const admin = (SKILLMOAT_KEY, ...args) =>
    project.runWith({ env: { SKILLMOAT_KEY } }, 'admin', ...args, '--data', 'data');
  await succeeds(admin(old, 'create', '--email', 'a@example.invalid'));
  expect((await exits(1, admin(old, 'rotate-key'))).stderr).toContain('SKILLMOAT_KEY=NEW,OLD');
  expect((await exits(1, admin('short', 'rotate-key'))).stderr).toContain('not 32 bytes');
  await succeeds(admin(`${fresh},${old}`, 'rotate-key'));
  await succeeds(admin(fresh, 'backup', 'one.backup'));
  expect(project.has('data/keys.json')).toBe(false);
});

test('a backup overwrites nothing, and a damaged one restores nothing', async () => {
  const { project } = scratch();
  const env = { SKILLMOAT_KEY: newKey() };
  const admin = (...args) => project.runWith({ env }, 'admin', ...args);
  expect((await exits(1, admin('backup', 'good', '--data', 'data'))).stderr).toContain("no server's data");
  await succeeds(admin('create', '--email', 'a@example.invalid', '--data', 'data'));
  await succeeds(admin('backup', 'good', '--data', 'data'));
  expect((await exits(1, admin('backup', 'good', '--data', 'data'))).stderr).toContain('exists already');

  const good = readFileSync(project.join('good'));
  const text = gunzipSync(good).toString();
  project.write({
    cut: good.subarray(0, -20),
    short: gzipSync(text.replace('{"end":true}\n', '')),
    plain: 'hello',
    newer: gzipSync(text.replace('"version":1', '"version":2')),
  });
  for (const file of ['cut', 'short', 'plain'])
    expect((await exits(1, admin('restore', '-y', file, '--data', 'new'))).stderr).toContain(
      'not a whole Skillmoat backup',
    );
  expect((await exits(1, admin('restore', '-y', 'newer', '--data', 'new'))).stderr).toContain('a newer Skillmoat');
  await succeeds(admin('restore', '-y', 'good', '--data', 'new'));
});
