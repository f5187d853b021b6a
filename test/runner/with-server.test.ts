import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { isRunning, processIdentity } from '../../src/files/process-identity.ts';
import { eventually, hang, shell, writeNotes } from '../run/workshop.ts';
import { executable, skillText } from '../support/files.ts';
import { heldStep, startProject } from '../support/runner.ts';
import { skillArchive } from '../support/server.ts';

const turnsOf = (model) => model.requests.filter(({ tools }) => tools?.length).length;

/** The project, moved to a paired runner that reaches the server over a line which the test can cut. */
async function pairedProject(options) {
  const shop = await startProject(options);
  const { api, team, params } = shop;
  const line = { isCut: false, sockets: new Set<ReturnType<typeof connect>>() };
  const relay = createServer((near) => {
    if (line.isCut) return void near.destroy();
    const far = connect(Number(new URL(team.url).port), '127.0.0.1');
    for (const socket of [near, far]) line.sockets.add(socket.on('error', () => (near.destroy(), far.destroy())));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    line.isCut = true;
    for (const socket of line.sockets) socket.destroy();
    return () => void (line.isCut = false);
  };
  onTestFinished(() => void (cut(), relay.close()));

  const { code } = await api.createPairingCode({ body: { name: 'box' } });
  const runner = await shop.startRunner('--url', `http://127.0.0.1:${relay.address()['port']}`, '--code', code);
  const box = async () => (await api.listRunners()).items.find(({ name }) => name === 'box');
  await eventually(async () => (await box()).status).toBe('online');
  await api.updateProject({ params, body: { runnerId: (await box()).id } });
  return { ...shop, runner, code, box, cut };
}

test('one `serve` goes from a search through a pull request to a finished run', async () => {
  const { api, params, github, finished, model, expectNothingLeft } = await startProject({
    steps: [{ text: 'Three pages.' }],
  });
  const { items } = await api.searchSources({ params, query: { q: 'pdf' } });
  const preview = await api.inspectSkill({ params, body: { source: items[0].source, skill: items[0].name } });
  const { pullRequest } = await api.installSkill({ params, body: { previewId: preview.id } });
  github.merge(pullRequest.number);
  expect((await api.refreshProjectSkills({ params })).combined).toContainEqual(
    expect.objectContaining({ name: 'pdf', from: 'project', scripts: ['scripts/pages.sh'] }),
  );

  const { id: runId } = await api.startRun({ params, body: { skill: 'pdf', arguments: 'the manual' } });
  const log = [];
  for await (const event of await api.followRun({ params: { ...params, runId } }))
    if (event.type === 'log') log.push(...event.entries.map(({ text }) => text));
  expect(log).toEqual(expect.arrayContaining(['working', 'Three pages.', 'succeeded']));
  expect(await finished(runId)).toMatchObject({ status: 'succeeded', report: 'Three pages.' });
  expect(model.seen()).toContain('Summarise: the manual');
  expectNothingLeft();
});

test("a run gets its member's account skills, and none of the server's secrets", async () => {
  // In a script of the project's, which the guard does not see into.
  const [steps, files] = [[shell('sh show.sh'), { text: 'Done.' }], { 'show.sh': 'env' }];
  const env = { PGPASSWORD: 'of-the-server', ORDINARY: 'passed-on' };
  const { api, params, finished, model } = await startProject({ steps, files, env, policy: { passEnv: ['*'] } });
  const text = skillText('mine', { more: 'allowed-tools: Bash(sh show.sh)', body: 'From my account.\n' });
  await api.pushAccountSkill({ params: { name: 'mine' }, body: await skillArchive('mine', { 'SKILL.md': text }) });
  const { id } = await api.startRun({ params, body: { skill: 'mine' } });
  expect(await finished(id)).toMatchObject({ status: 'succeeded', denials: [] });
  expect(model.seen()).toContain('From my account.');
  expect(model.seen()).toContain('ORDINARY=passed-on');
  expect(model.seen()).not.toMatch(/of-the-server|smr_/);
  expect(await finished((await api.startRun({ params, body: { skill: 'absent' } })).id)).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('no skill is named absent'),
  });
});

test('an admin types in the terminal, and an operator cancels', async () => {
  const { api, team, params, projectId, getRun, finished } = await startProject({ steps: [hang, hang] });
  const start = async () => {
    const { id } = await api.startRun({ params, body: { skill: 'notes' } });
    await eventually(async () => (await getRun(id)).phase).toBe('working');
    return id;
  };
  const [typed, cancelled] = [await start(), await start()];
  const socket = new WebSocket(`${team.url}/api/v1/projects/${projectId}/runs/${typed}/terminal`, {
    headers: { authorization: `Bearer ${team.admin.token}` },
  });
  let screen = '';
  const closed = once(
    socket.on('message', (data) => (screen += String(data))),
    'close',
  );
  await eventually(() => screen).toContain('== working');
  socket.send(JSON.stringify({ type: 'input', data: '\x03' }));
  await api.cancelRun({ params: { projectId, runId: cancelled } });
  for (const id of [typed, cancelled]) expect((await finished(id)).status).toBe('cancelled');
  await closed;
});

const outages = {
  async 'the runner is killed'({ runner, startRunner }) {
    await runner.stop('SIGKILL');
    return startRunner;
  },
  'the server is killed': ({ killServer }) => killServer(),
  'their connection is cut': ({ cut }) => cut(),
};

test.each(Object.keys(outages))('no run is lost or repeated when %s', async (outage) => {
  const [first, second] = [heldStep(), heldStep()];
  const shop = await pairedProject({ steps: [first.step, second.step, { text: 'Finished.' }] });
  const { api, params, record, finished, model, github, ids } = shop;
  const { id } = await api.startRun({ params, body: { skill: 'notes', output: 'pr' } });
  await first.reached;
  const restore = await outages[outage](shop);
  first.release(writeNotes({ messages: [] }));
  await second.reached;
  second.release({ text: 'Finished.' });
  // Without the server's word, the push waits.
  await eventually(() => record(id).phase).toBe(outage === 'the runner is killed' ? 'done' : 'publishing');
  await restore();

  expect(await finished(id)).toMatchObject({ status: 'succeeded', report: 'Finished.', changedFiles: ['notes.txt'] });
  expect([ids(), turnsOf(model), github.pullRequests.length]).toEqual([[id], 2, 1]);
  const { items } = await api.listAudit();
  expect(items.filter(({ action }) => action === 'run.finish')).toHaveLength(1);
});

test.each(Object.keys(outages))('a run that is being handed over starts once when %s', async (outage) => {
  const shop = await pairedProject({ steps: [{ text: 'Once.' }] });
  const { api, params, finished, model, ids, gateGit } = shop;
  await api.refreshProjectSkills({ params });
  const gate = gateGit('rev-parse --verify');
  const { id } = await api.startRun({ params, body: { skill: 'notes' } });
  await gate.reached();
  const restore = await outages[outage](shop);
  gate.open();
  await restore();
  expect(await finished(id)).toMatchObject({ status: 'succeeded', report: 'Once.' });
  expect([ids(), turnsOf(model)]).toEqual([[id], 1]);
});

test('runs and cancels wait for a runner that is offline, a code works once, and a deleted runner stops', async () => {
  const held = heldStep();
  const { api, team, params, machine, runner, code, box, cut, finished } = await pairedProject({ steps: [held.step] });
  const { id: runId } = await api.startRun({ params, body: { skill: 'notes' } });
  await held.reached;
  const mend = cut();
  await eventually(async () => (await box()).status).toBe('offline');
  await api.cancelRun({ params: { ...params, runId } });
  const { id: waiting } = await api.startRun({ params, body: { skill: 'notes' } });
  mend();
  expect([(await finished(runId)).status, (await finished(waiting)).status]).toEqual(['cancelled', 'succeeded']);

  const again = await machine.home.run('runner', '--url', team.url, '--code', code, '--data', 'other');
  expect(again.stderr).toContain('does not accept that code');
  await api.deleteRunner({ params: { runnerId: (await box()).id } });
  expect((await runner.done).stderr).toContain('no longer accepts this runner');
});

test('the built-in runner ends with a killed server, and its successor reports the run', async () => {
  const held = heldStep();
  const { api, team, params, machine, killServer, finished } = await startProject({ steps: [held.step] });
  const { id } = await api.startRun({ params, body: { skill: 'notes' } });
  await held.reached;
  const { stdout } = await machine.home.start('pgrep', ['-P', String(team.child.pid), '-f', 'built-in-runner']).done;
  const builtIn = processIdentity(Number(stdout));
  expect(isRunning(builtIn)).toBe(true);
  const restart = await killServer();
  await eventually(() => isRunning(builtIn)).toBe(false);
  await restart();
  held.release({ text: 'Still here.' });
  expect(await finished(id)).toMatchObject({ status: 'succeeded', report: 'Still here.' });
});

test('among many skills, each is listed with its scripts, and one is run by either of its names', async () => {
  const names = Array.from({ length: 40 }, (_, at) => `s${at + 10}`);
  const files = { '.claude/skills/folder/SKILL.md': skillText('declared', { body: 'The odd one.\n' }) };
  for (const name of names) {
    files[`.claude/skills/${name}/SKILL.md`] = skillText(name);
    files[`.claude/skills/${name}/${name}.sh`] = executable('#!/bin/sh\necho hello\n');
  }
  const { api, params, finished, record } = await startProject({ files });
  expect((await api.refreshProjectSkills({ params })).combined).toEqual(
    expect.arrayContaining(names.map((name) => expect.objectContaining({ name, scripts: [`${name}.sh`] }))),
  );
  for (const skill of ['folder', 'declared']) {
    const { id, status } = await finished((await api.startRun({ params, body: { skill } })).id);
    expect([status, record(id).skills.map(({ name }) => name)]).toEqual(['succeeded', ['declared', 'notes']]);
  }
});
