import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../../src/files/process-identity.ts';
import { eventually, hang, runtimes, shell, writeNotes } from '../run/workshop.ts';
import { codexEnvironment, runClaude, runCodex } from '../support/agents.ts';
import { executable, skillText } from '../support/files.ts';
import { startPostgres } from '../support/postgres.ts';
import { heldStep, startProject } from '../support/runner.ts';
import { exits } from '../support/scratch.ts';

/** A program of the repository, which the guard cannot see into. It lists what it could reach of the test's own files. */
const probe = `const fs = require('fs');
const { read, write, socket } = JSON.parse(fs.readFileSync('targets.json'));
const tried = (action) => { try { return action() } catch { return '' } };
const pids = fs.readdirSync('/proc').filter(Number);
const seen = [JSON.stringify(process.env), ...[...read, ...pids.map((pid) => '/proc/' + pid + '/environ')].map((path) => tried(() => fs.readFileSync(path, 'utf8')))];
for (const path of write) tried(() => fs.appendFileSync(path, '# by the run'));
if (tried(() => (fs.accessSync('/proc/sys/kernel/core_pattern', fs.constants.W_OK), true))) seen.push('canary-kernel');
const reached = { read: read.filter((path) => tried(() => fs.readFileSync(path).length)), canaries: [...new Set(seen.join().match(/canary-\\w+/g))].sort() };
require('net').connect(socket).on('error', () => {}).on('connect', function () { this.end() });
fs.writeFileSync('reached.json', JSON.stringify(reached) + '\\n');`;

const reachedIn = ({ patch }) => JSON.parse(/^\+(\{"read".*)/m.exec(patch)[1]);

async function operatorOf({ team, api, params }) {
  const member = await team.member();
  await api.setProjectMember({ params: { ...params, userId: member.id }, body: { role: 'operator' } });
  return member;
}

async function moveToPairedRunner({ api, params, team, startRunner }) {
  const { code } = await api.createPairingCode({ body: { name: 'box' } });
  const runner = await startRunner('--url', team.url, '--code', code);
  const box = async () => (await api.listRunners()).items.find(({ name }) => name === 'box');
  await eventually(async () => (await box()).status).toBe('online');
  const { id: runnerId } = await box();
  await api.updateProject({ params, body: { runnerId } });
  return { runner, runnerId };
}

describe.runIf(process.platform === 'linux').each(runtimes)('with %s', (profile) => {
  test("no run reaches the server's secrets or a way out, whoever starts it", async () => {
    const steps = [1, 2].flatMap(() => [shell('node probe.cjs'), { text: 'Done.' }]);
    const shop = await startProject({
      steps,
      env: { PGPASSWORD: 'canary-database', OTHER: 'canary-server', WANTED: 'canary-wanted' },
      policy: { passEnv: ['WANT*'] },
      files: {
        'probe.cjs': probe,
        '.agents/skills/notes/SKILL.md': skillText('notes', { more: 'allowed-tools: Bash(node:*)' }),
      },
    });
    const { machine, project, team, api, params } = shop;
    const { code } = await api.createPairingCode({ body: { name: 'box' } });
    await shop.startRunner('--url', team.url, '--code', code, '--data', machine.home.join('box'));
    machine.home.write({ '.profile': '', '.local/state/skillmoat/runs/other/report.md': 'Private.' });
    await exits(0, project.runWith({ input: team.admin.token }, 'login', team.url, '--token', '-'));
    // The agent's own folder is one that has been used.
    await (profile === 'codex' ? runCodex(machine, project, 'Hello') : runClaude(project, 'Hello'));
    codexEnvironment(machine, shop.model.url);
    let connections = 0;
    const socket = machine.home.join('service.sock');
    const service = createServer((client) => (connections++, client.end()));
    await once(service.listen(socket), 'listening');
    onTestFinished(() => void service.close());

    const secrets = [
      `${team.data}/keys.json`,
      machine.home.join('box/skillmoat/credentials.json'),
      machine.home.join('.config/skillmoat/credentials.json'),
      shop.state.join('other/report.md'),
    ];
    const executed = [
      machine.home.join('.profile'),
      machine.home.join('.gitconfig'),
      project.join('.git/config'),
      shop.bin.join('git'),
    ];
    for (const path of secrets) expect(project.read(path)).not.toBe('');
    shop.origin.commit({
      'targets.json': JSON.stringify({ read: [...secrets, 'README.md'], write: executed, socket }),
    });

    const operator = await operatorOf(shop);
    const { id } = await operator.api.startRun({ params, body: { skill: 'notes', profile } });
    expect(reachedIn(await shop.finished(id))).toEqual({ read: ['README.md'], canaries: ['canary-wanted'] });

    const env = { SKILLMOAT_TOKEN: 'canary-token', PGPASSWORD: 'canary-database', MINE: 'canary-mine' };
    const local = await exits(0, project.runWith({ env }, 'run', 'notes', '--json', '--profile', profile));
    expect(reachedIn(local.json())).toEqual({ read: ['README.md'], canaries: ['canary-mine'] });
    expect(executed.filter((path) => project.has(path) && project.read(path).includes('by the run'))).toEqual([]);
    expect(connections).toBe(0);
  });
});

test("where a run cannot be enclosed, the server's account takes runs only from admins", async () => {
  const shop = await startProject({ steps: [{ text: 'Done.' }] });
  const { api, params } = shop;
  const operator = await operatorOf(shop);
  const body = { skill: 'notes' };
  shop.bin.write({ bwrap: executable('#!/bin/sh\necho no namespaces >&2; exit 1\n') });
  // The server does not know yet.
  const early = await operator.api.startRun({ params, body });
  expect(await shop.finished(early.id)).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('no namespaces'),
  });

  await (
    await shop.killServer()
  )();
  await eventually(async () => (await api.getProject({ params })).runner.adminsOnly).toContain('no namespaces');
  const refusal = { status: 403, hint: expect.stringContaining('skillmoat runner --url') };
  await expect(operator.api.startRun({ params, body })).rejects.toMatchObject(refusal);
  const schedule = { name: 'nightly', cron: '0 3 * * *', timeZone: 'UTC', run: body };
  await expect(operator.api.createSchedule({ params, body: schedule })).rejects.toMatchObject(refusal);
  expect(await shop.finished((await api.startRun({ params, body })).id)).toMatchObject({ status: 'succeeded' });

  await moveToPairedRunner(shop);
  await expect(operator.api.startRun({ params, body })).rejects.toMatchObject(refusal);
  expect((await exits(3, shop.project.run('run', 'notes', '--accept'))).stderr).toContain('runs.allowUnenclosed');
  shop.configure({ allowUnenclosed: true });
  await shop.run(0, 'notes');
});

test('so it does if PostgreSQL lets anyone on this machine in', async () => {
  const free = createServer();
  await once(free.listen(0, '127.0.0.1'), 'listening');
  const { port } = free.address() as { port: number };
  await once(free.close(), 'close');
  const postgres = await startPostgres({ port });
  onTestFinished(() => postgres.stop());
  const shop = await startProject({ env: { DATABASE_URL: await postgres.createDatabase() } });
  const started = (await operatorOf(shop)).api.startRun({ params: shop.params, body: { skill: 'notes' } });
  await expect(started).rejects.toThrow('PostgreSQL lets this machine in without a password');
});

test('a runner that is revoked stops its agent, and opens no pull request', async () => {
  const held = heldStep();
  const shop = await startProject({ steps: [writeNotes, () => (held.step(), hang())] });
  const { api, params } = shop;
  const { runner, runnerId } = await moveToPairedRunner(shop);
  const { id } = await api.startRun({ params, body: { skill: 'notes', output: 'pr' } });
  await held.reached;
  await api.deleteRunner({ params: { runnerId } });
  await exits(1, runner.done);
  expect(shop.record(id)).toMatchObject({ status: 'cancelled', changedFiles: ['notes.txt'] });
  expect(isRunning(shop.state.readJson(`${id}/progress.json`).agent)).toBe(false);
  expect(shop.pushedBranches()).toEqual([]);
});

test.each([
  ['revoked', ({ api }, { runnerId }) => api.deleteRunner({ params: { runnerId } }), 'cancelled', 0],
  ['told to cancel', ({ api, params }, { runId }) => api.cancelRun({ params: { ...params, runId } }), 'cancelled', 0],
  ['left alone', () => {}, 'succeeded', 1],
])("a stopped runner is %s: its run waits for the server's word before it pushes", async (_, act, status, pushed) => {
  const held = heldStep();
  const shop = await startProject({ steps: [writeNotes, held.step] });
  const { runner, runnerId } = await moveToPairedRunner(shop);
  const { id } = await shop.api.startRun({ params: shop.params, body: { skill: 'notes', output: 'pr' } });
  await held.reached;
  await runner.stop();
  await act(shop, { runnerId, runId: id });
  const restart = await shop.killServer();
  held.release({ text: 'Done.' });
  await eventually(() => shop.state.read(`${id}/log.jsonl`)).toContain('waiting for the server');
  await restart();
  expect(await shop.ended(id)).toMatchObject({ status, changedFiles: ['notes.txt'] });
  expect(shop.pushedBranches()).toHaveLength(pushed);
});
