import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer, request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { proxyFor } from '../../src/net/proxy.ts';
import { closeCodes } from '../../src/protocol/link/messages.ts';
import { link } from '../support/files.ts';
import { runnerMachine } from '../support/runner.ts';
import { exits } from '../support/scratch.ts';
import { linkedRunner, scriptedServer } from './scripted-server.ts';

test('it pairs once, keeps its token private, and starts again with or without the used code', async () => {
  const { runner, machine, project, url, state, hello, startRunner } = await linkedRunner();
  expect(await hello(1)).toMatchObject({
    profiles: [{ name: 'claude-code' }, { name: 'codex' }],
    defaultProfile: 'claude-code',
    maxPermissionMode: 'auto',
    folders: [project.join('..')],
    sourceHosts: ['github.com'],
    runs: [],
  });
  expect(statSync(machine.home.join('.local/state/skillmoat/runner/skillmoat/credentials.json')).mode & 0o777).toBe(
    0o600,
  );
  expect((await exits(1, machine.home.run('runner'))).stderr).toContain('already running');
  expect((await runner.stop()).code).toBe(0);

  await (await startRunner()).stop();
  await startRunner('--url', url, '--code', 'good-code');
  expect(state.pairings).toBe(1);
});

test('a missing or wrong code, an unencrypted address and broken settings are each explained', async () => {
  const { machine, setPolicy } = await runnerMachine();
  const { url } = await scriptedServer();
  const fails = async (code, ...args) => (await exits(code, machine.home.run('runner', ...args))).stderr;
  expect(await fails(2)).toContain('skillmoat runner --url URL --code CODE');
  expect(await fails(1, '--url', url, '--code', 'stale')).toContain('does not accept that code');
  expect(await fails(2, '--url', 'http://skills.invalid', '--code', 'good-code')).toContain('not encrypted');
  expect(await fails(2, '--url', url, '--code', 'good-code', '--folder', 'nowhere')).toContain('there is no folder');
  setPolicy({ maxPermissionMode: 'everything' });
  expect(await fails(1, '--url', url, '--code', 'good-code')).toContain('runner.maxPermissionMode');
});

test('without settings, projects may be only in the folders that it was given, which it remembers', async () => {
  const { setPolicy, startRunner, project } = await runnerMachine();
  const { url, hello } = await scriptedServer();
  setPolicy({ folders: undefined });
  await (await startRunner('--url', url, '--code', 'good-code', '--folder', project.path)).stop();
  await startRunner();
  expect((await hello(2)).folders).toEqual([project.path]);
});

test('it dials again after a lost connection, and stops once it is revoked', async () => {
  const { runner, state, hello } = await linkedRunner();
  state.socket.terminate();
  await hello(2);
  state.isRevoked = true;
  state.socket.terminate();
  expect((await exits(1, runner.done)).stderr).toContain('no longer accepts this runner');
});

test('it stops when the server speaks another version', async () => {
  const { runner, state } = await linkedRunner();
  state.socket.close(closeCodes.wrongVersion);
  expect((await exits(1, runner.done)).stderr).toContain('another version');
});

test('it takes only typed commands, and outlives the rest', async () => {
  const { state, refusal, ask, place } = await linkedRunner();
  state.socket.send('not JSON');
  for (const name of ['shell', 'constructor']) expect((await refusal(name, {})).code).toBe('unknown_command');
  const run = { runId: 'a1', project: place, skill: 'notes' };
  for (const input of [null, { ...run, runId: '../a' }, { ...run, model: '--help' }, { ...run, timeoutMinutes: 999 }])
    expect((await refusal('startRun', input)).code).toBe('invalid_command');
  expect(await ask('checkProject', { path: place.path })).toEqual({ ...place, github: 'acme/shop' });
});

test('the server cannot go beyond the folders, the ceiling or the profiles of the local policy', async () => {
  const policy = { maxPermissionMode: 'manual', profiles: ['codex'], profileInstalls: false };
  const { machine, project, refusal, place, preview, ids } = await linkedRunner({ policy });
  machine.folder('work', { elsewhere: link(machine.project.path) });
  const { id: previewId } = await preview();
  for (const path of [machine.project.path, project.join('../elsewhere'), `${project.path}/../../project`, 'shop']) {
    const outside = { path, base: 'main' };
    const inputs = {
      checkProject: outside,
      inventory: { project: outside },
      install: { project: outside, previewId },
      remove: { project: outside, skill: 'notes' },
      startRun: { project: outside, skill: 'notes', runId: 'a1' },
    };
    for (const [name, input] of Object.entries(inputs))
      expect(await refusal(name, input)).toMatchObject({ code: 'folder_not_allowed', kind: 'refused' });
  }
  const run = { runId: 'a2', project: place, skill: 'notes' };
  expect((await refusal('startRun', { ...run, permissionMode: 'acceptEdits' })).code).toBe(
    'permission_mode_not_allowed',
  );
  expect((await refusal('startRun', { ...run, profile: 'claude-code' })).code).toBe('unknown_profile');
  expect((await refusal('install', { previewId })).code).toBe('profile_not_writable');
  expect(ids()).toEqual([]);
});

test('it pairs and connects through the proxy that the environment names, unless the host is exempt', async () => {
  const { machine, startRunner } = await runnerMachine();
  const { url, hello } = await scriptedServer();
  const proxy = createServer((request, response) =>
    request.pipe(
      httpRequest(url + new URL(request.url).pathname, { method: request.method, headers: request.headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ),
    ),
  ).on('connect', (_request, near) => {
    const far = connect(Number(new URL(url).port), '127.0.0.1');
    near.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(near, far, near, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  Object.assign(machine.env, { HTTP_PROXY: `http://127.0.0.1:${proxy.address()['port']}` });
  await startRunner('--url', 'http://skills.invalid', '--code', 'good-code', '--insecure');
  await hello(1);

  const through = (NO_PROXY) => proxyFor({ https_proxy: 'proxy.invalid:3128', NO_PROXY }, 'https://a.team.invalid');
  expect(['', 'eam.invalid'].map(through)).toEqual(['http://proxy.invalid:3128', 'http://proxy.invalid:3128']);
  expect(['*', 'b, .team.invalid', 'a.team.invalid'].map(through)).toEqual([undefined, undefined, undefined]);
});
