import { randomBytes } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createClient } from '../../src/protocol/client.ts';
import { skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { cookieClient, password, serve, skillArchive, startTeam, tokenOf } from '../support/server.ts';
import { onEachEngine, refusal, stopsAfter } from './engines.ts';

const params = { name: 'notes' };
const newKey = () => randomBytes(32).toString('base64');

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
      machine.project.runWith({ env: target }, 'admin', 'restore', 'team.backup', '--data', folder.path);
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

  test('after rotate-key a running server carries on, and the old key alone opens nothing', async () => {
    const [machine, env] = [scratch(), await engine.emptyDatabase()];
    const team = await stopsAfter(startTeam(machine, { env }));
    await team.admin.api.pushAccountSkill({ params, body: skillText('notes') });
    const rotated = await succeeds(
      machine.project.runWith({ env }, 'admin', 'rotate-key', '--data', team.data, '--json'),
    );
    expect(rotated.json().rewrapped).toBe(2);
    const ada = await team.member();
    await ada.api.pushAccountSkill({ params, body: skillText('notes') });

    const [fresh, old] = JSON.parse(readFileSync(join(team.data, 'keys.json'), 'utf8')).keys;
    await expect(serve(machine, { env: { ...env, SKILLMOAT_KEY: old } })).rejects.toThrow('not in SKILLMOAT_KEY');
    const { url } = await stopsAfter(serve(machine, { env: { ...env, SKILLMOAT_KEY: fresh } }));
    for (const { token } of [team.admin, ada])
      expect(await createClient({ url, token }).pullAccountSkill({ params })).toEqual(await skillArchive('notes'));
  });
});

test('`admin create` works before the first start, in a folder that only its owner can read', async () => {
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
    expect((await exits(1, admin('restore', file, '--data', 'new'))).stderr).toContain('not a whole Skillmoat backup');
  expect((await exits(1, admin('restore', 'newer', '--data', 'new'))).stderr).toContain('a newer Skillmoat');
  await succeeds(admin('restore', 'good', '--data', 'new'));
});
