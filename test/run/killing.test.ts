import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isRunning, processIdentity } from '../../src/files/process-identity.ts';
import { executable } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { succeeds } from '../support/scratch.ts';
import { eventually, hang, runtimes, shell, workshop, writeNotes } from './workshop.ts';

/** The call of git at which a run is held in each phase. */
const gitCalls = {
  preparing: 'worktree add',
  collecting: 'write-tree',
  publishing: 'push --quiet',
  cleaning: 'worktree remove',
};

test.each([
  ...['queued', 'preparing', 'working', 'collecting', 'publishing', 'cleaning'].map((phase) => [
    'the CLI',
    phase,
    'succeeded',
  ]),
  ...['tmux', 'the supervisor'].flatMap((victim) => [
    ...['queued', 'preparing', 'working'].map((phase) => [victim, phase, 'failed']),
    ...['collecting', 'publishing', 'cleaning'].map((phase) => [victim, phase, 'succeeded']),
  ]),
])('killing %s while a run is %s ends it %s, with its changes and no stray worktree', async (victim, phase, status) => {
  let resume;
  const resumed = new Promise((resolve) => (resume = resolve));
  const steps = phase === 'working' ? [writeNotes, () => resumed] : [...(phase === 'queued' ? [hang] : []), writeNotes];
  const shop = await workshop({ steps, settings: { maxConcurrentRuns: 1 } });
  const gate = gitCalls[phase] && shop.gateGit(gitCalls[phase]);
  const blocker = phase === 'queued' && (await shop.detach('notes'));
  if (blocker) await eventually(() => shop.model.requests.length).toBe(1);

  const output = phase === 'cleaning' ? 'report' : 'pr';
  const cli = shop.project.start(process.execPath, [programs.skillmoat, 'run', 'notes', '--output', output]);
  await eventually(() => cli.output.stderr).toContain(`== ${phase}`);
  const id = shop.ids().find((other) => other !== blocker);
  if (gate) await gate.reached();
  if (phase === 'working') await eventually(() => shop.model.requests.length).toBe(2);
  const agent = phase === 'working' && processIdentity(shop.pidOf(id, 'agent'));

  // With the CLI gone as well, nothing but the run itself can put things right.
  cli.child.kill('SIGKILL');
  await cli.done;
  if (victim === 'the supervisor') process.kill(shop.pidOf(id, 'supervisor'), 'SIGKILL');
  if (victim === 'tmux') {
    const server = processIdentity(Number(shop.tmux(id, 'display-message', '-p', '#{pid}')));
    process.kill(parseInt(server), 'SIGKILL');
    await eventually(() => isRunning(server)).toBe(false);
  }
  if (victim === 'the CLI') resume({ text: 'Done.' });
  if (gate) gate.open();
  if (blocker) await succeeds(shop.project.run('runs', 'cancel', blocker));

  const record = await shop.ended(id);
  expect(record.status, record.reason).toBe(status);
  if (status === 'failed') expect(record.reason).toContain(victim.replace('the ', ''));
  expect(record.patch.includes('+noted')).toBe(status === 'succeeded' || phase === 'working');
  if (agent) expect(isRunning(agent)).toBe(false);
  const isPublished = status === 'succeeded' && output === 'pr';
  expect(shop.pushedBranches()).toEqual(isPublished ? [record.branch] : []);
  expect(shop.github.pullRequests).toHaveLength(isPublished ? 1 : 0);
  if (isPublished) shop.github.mark(1, 'CLOSED');
  await succeeds(shop.project.run('runs'));
  shop.expectNothingLeft();
});

test.each(runtimes)('killing %s fails the run and keeps its changes', async (runtime) => {
  const shop = await workshop({ steps: [writeNotes, hang] });
  const id = await shop.detach('notes', '--profile', runtime, '--output', 'pr');
  await eventually(() => shop.model.requests.length).toBe(2);
  process.kill(shop.pidOf(id, 'agent'), 'SIGKILL');
  expect(await shop.ended(id)).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('killed by SIGKILL'),
    changedFiles: ['notes.txt'],
  });
  expect(shop.pushedBranches()).toEqual([]);
  shop.expectNothingLeft();
});

test('a run that lost every process, as in a reboot, is finished by the next command that looks at it', async () => {
  const shop = await workshop({ steps: [writeNotes, hang] });
  const id = await shop.detach('notes');
  await eventually(() => shop.model.requests.length).toBe(2);
  const supervisor = shop.pidOf(id, 'supervisor');
  process.kill(supervisor, 'SIGSTOP');
  const children = (await shop.project.start('pgrep', ['-P', String(supervisor)], {}).done).stdout.match(/\d+/g);
  for (const pid of [...children, supervisor]) process.kill(Number(pid), 'SIGKILL');
  await eventually(async () => (await shop.project.run('runs', '--json')).json()).toMatchObject([
    { status: 'failed', changedFileCount: 1 },
  ]);
  shop.expectNothingLeft();
});

test("a run that a later command has to finish, as after a reboot, has its profile's secrets masked", async () => {
  const profiles = { work: { runtime: 'claude-code', env: { PROFILE_TOKEN: 'swordfish' } } };
  const shop = await workshop({ steps: [shell('echo swordfish > notes.txt'), hang], settings: { profiles } });
  const id = await shop.detach('notes', '--profile', 'work');
  await eventually(() => shop.model.requests.length).toBe(2);
  const supervisor = shop.pidOf(id, 'supervisor');
  const processes = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' });
  const watchdog = Number(new RegExp(`(\\d+) +${supervisor} .*skillmoat-watchdog`).exec(processes)[1]);
  for (const identity of [watchdog, supervisor].map((pid) => processIdentity(pid))) {
    process.kill(parseInt(identity), 'SIGKILL');
    await eventually(() => isRunning(identity)).toBe(false);
  }
  const { status, patch, patchFile } = (await shop.project.run('runs', 'show', id, '--json')).json();
  expect([status, patch]).toEqual(['failed', expect.stringContaining('\n+***\n')]);
  expect(readFileSync(patchFile, 'utf8')).toContain('+swordfish');
});

test('a cancel that comes while changes are collected still stops the push', async () => {
  const shop = await workshop({ steps: [writeNotes] });
  const gate = shop.gateGit(gitCalls.collecting);
  const id = await shop.detach('notes', '--output', 'pr');
  await gate.reached();
  const cancelling = shop.project.run('runs', 'cancel', id);
  await eventually(() => shop.state.has(`${id}/cancelled`)).toBe(true);
  gate.open();
  expect((await cancelling).stdout).toContain('cancelled');
  expect(shop.pushedBranches()).toEqual([]);
  shop.expectNothingLeft();
});

test('stopping a run kills processes that ignore SIGTERM, left their group or dropped their environment', async () => {
  const shop = await workshop({ settings: { profiles: { stubborn: { runtime: 'claude-code', binary: '~/agent' } } } });
  // Inside the enclosure they have other ids, so they are found by how long they sleep.
  const sleeping = `sleep 100.${process.pid}`;
  const stay = `sh -c 'trap "" TERM; exec ${sleeping}'`;
  const script = `#!/bin/sh\n(setsid ${stay} &)\nenv -i setsid ${stay} &\n(env -i ${stay} &)\nwait\n`;
  shop.machine.home.write({ agent: executable(script) });
  const id = await shop.detach('notes', '--profile', 'stubborn');
  const pids = async () => (await shop.project.start('pgrep', ['-xf', sleeping]).done).stdout.match(/\d+/g) ?? [];
  await eventually(pids).toHaveLength(3);
  const strays = (await pids()).map((pid) => processIdentity(Number(pid)));
  await succeeds(shop.project.run('runs', 'cancel', id));
  expect(strays.filter(isRunning)).toEqual([]);
});
