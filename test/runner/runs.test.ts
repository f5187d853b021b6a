import { expect, test } from 'vitest';
import { eventually, hang, shell, writeNotes } from '../run/workshop.ts';
import { executable, link, skillText } from '../support/files.ts';
import { heldStep } from '../support/runner.ts';
import { succeeds } from '../support/scratch.ts';
import { accountSkill, linkedRunner } from './scripted-server.ts';

test('a run starts once however often it is asked for, and its end is told until that is acknowledged', async () => {
  const shop = await linkedRunner({ steps: [{ text: 'Noted.' }] });
  const { place, ask, send, all, state, hello, ending, model, startRunner } = shop;
  const start = () => ask('startRun', { runId: 'r1', project: place, skill: 'notes', arguments: 'the meeting' });
  await Promise.all([start(), start(), start()]);
  const { result, receipt } = await ending('r1');
  expect(result).toMatchObject({ status: 'succeeded', report: 'Noted.' });
  expect(JSON.stringify(result)).not.toContain(shop.machine.root);

  send({ type: 'ack', runId: 'r1', receipt: 'another' });
  await shop.runner.stop('SIGKILL');
  const told = all('run').length;
  const second = await startRunner();
  expect((await hello(2)).runs).toEqual(['r1']);
  await eventually(() => all('run').slice(told).at(-1)).toEqual({ type: 'run', runId: 'r1', result, receipt });

  send({ type: 'ack', runId: 'r1', receipt });
  expect(await start()).toEqual(result);
  state.socket.terminate();
  expect((await hello(3)).runs).toEqual([]);
  await second.stop('SIGKILL');
  await startRunner();
  expect((await hello(4)).runs).toEqual([]);
  expect(await start()).toEqual(result);
  expect(model.requests.filter(({ tools }) => tools?.length)).toHaveLength(1);
});

test('a run whose start was killed halfway is unknown, and can be started again', async () => {
  const { runner, place, tell, ask, refusal, hello, gateGit, startRunner, ending } = await linkedRunner();
  const input = { runId: 'r1', project: place, skill: 'notes' };
  const gate = gateGit('fetch');
  tell('startRun', input);
  await gate.reached();
  await runner.stop('SIGKILL');
  gate.open();
  await startRunner();
  expect((await hello(2)).runs).toEqual([]);
  expect((await refusal('cancelRun', input)).code).toBe('run_not_found');
  await ask('startRun', input);
  expect((await ending('r1')).result.status).toBe('succeeded');
});

test("a skill that is switched off in the runner's clone is neither run nor mentioned", async () => {
  const { project, place, refusal } = await linkedRunner();
  project.write({ '.claude/settings.local.json': '{"skillOverrides":{"notes":"off"}}' });
  for (const request of [{ skill: 'notes' }, { arguments: 'Use @notes now' }])
    expect(
      await refusal('startRun', { runId: 'r1', project: place, profile: 'claude-code', ...request }),
    ).toMatchObject({ message: 'notes is switched off' });
});

test("a run gets origin's skills and the member's, and only a valid repository skill shadows one of those", async () => {
  const files = { '.agents/skills/broken/SKILL.md': skillText('other', { body: 'From the broken one.\n' }) };
  const { project, origin, place, state, ask, refusal, ending, record, model } = await linkedRunner({ files });
  origin.commit({ '.agents/skills/notes/SKILL.md': skillText('notes', { body: 'From origin.\n' }) });
  project.write({ '.agents/skills/unpushed/SKILL.md': skillText('unpushed') });
  state.accountSkills = await Promise.all(
    ['notes', 'broken', 'mine'].map((name) => accountSkill(name, `My ${name}.\n`)),
  );
  const input = (skill) => ({ runId: skill, project: place, skill, withAccountSkills: true });

  for (const skill of ['notes', 'broken']) {
    await ask('startRun', input(skill));
    expect((await ending(skill)).result.status).toBe('succeeded');
  }
  expect(record('notes').skills.map(({ name }) => name)).toEqual(['notes', 'broken', 'mine']);
  for (const text of ['From origin.', 'My broken.', 'Does mine work']) expect(model.seen()).toContain(text);
  for (const text of ['My notes.', 'From the broken one.']) expect(model.seen()).not.toContain(text);
  expect((await refusal('startRun', input('unpushed'))).code).toBe('skill_not_found');

  origin.commit({ 'skillmoat.json': JSON.stringify({ notRunnable: ['mine'], allowedSources: ['account:mine'] }) });
  expect((await refusal('startRun', input('mine'))).code).toBe('not_runnable');
  expect((await refusal('startRun', { ...input('broken'), runId: 'r3' })).code).toBe('policy_refused');
  state.exportStatus = 503;
  expect((await refusal('startRun', input('mine'))).code).toBe('unavailable');
});

test.each([
  ['claude-code', { tool: 'Skill', input: { skill: 'tone' } }, ['notes', 'counter', 'unlinked']],
  ['codex', shell('cat .agents/skills/tone/SKILL.md'), ['notes', 'counter']],
])('%s gets no second copy of a plain skill that it finds in the worktree', async (profile, load, mounted) => {
  const files = {
    '.agents/skills/tone/SKILL.md': skillText('tone', { body: 'Be kind.\n' }),
    '.agents/skills/unlinked/SKILL.md': skillText('unlinked'),
    '.agents/skills/counter/SKILL.md': skillText('counter'),
    '.agents/skills/counter/count.sh': executable('#!/bin/sh\necho 3\n'),
    '.claude/skills/tone': link('../../.agents/skills/tone'),
    '.claude/skills/counter': link('../../.agents/skills/counter'),
  };
  const { place, ask, ending, record, model } = await linkedRunner({ files, steps: [load] });
  await ask('startRun', { runId: 'r1', project: place, skill: 'notes', profile });
  expect((await ending('r1')).result).toMatchObject({ status: 'succeeded', denials: [] });
  expect(record('r1').skills.map(({ name }) => name)).toEqual(mounted);
  expect(JSON.stringify(model.requests[0]).match(/- (skillmoat-run:)?tone:/g)).toHaveLength(1);
  expect(model.seen()).toContain('Be kind.');
});

test("a project's skill reaches Claude Code although the profile has one of that name", async () => {
  const files = {
    '.agents/skills/tone/SKILL.md': skillText('tone', { body: 'Be kind.\n' }),
    '.claude/skills/tone': link('../../.agents/skills/tone'),
    '.claude/skills/pace/SKILL.md': skillText('pace', { body: 'Be quick.\n' }),
  };
  const steps = ['tone', 'pace'].map((name) => ({ tool: 'Skill', input: { skill: `skillmoat-run:${name}` } }));
  const { place, ask, ending, machine, model } = await linkedRunner({ files, steps });
  for (const name of ['tone', 'pace']) machine.home.write({ [`.claude/skills/${name}/SKILL.md`]: skillText(name) });
  await ask('startRun', { runId: 'r1', project: place, skill: 'notes' });
  expect((await ending('r1')).result).toMatchObject({ status: 'succeeded', denials: [] });
  expect(model.seen()).toMatch(/Be kind\.[^]*Be quick\./);
});

test('an installed skill runs under its pinned grant, below the ceiling', async () => {
  const steps = [shell('touch made.txt'), { text: 'Done.' }];
  const { place, install, github, ask, ending, record } = await linkedRunner({
    steps,
    policy: { maxPermissionMode: 'manual' },
  });
  await install({ project: place });
  github.merge(1);
  await ask('startRun', { runId: 'r1', project: place, skill: 'pdf' });
  expect((await ending('r1')).result).toMatchObject({ changedFiles: [], denials: [{ by: 'guard' }] });
  expect(record('r1').permissionMode).toBe('manual');
});

test('the log and the terminal are relayed, and Ctrl-C in the terminal cancels', async () => {
  const waiting = heldStep();
  const steps = [waiting.step, hang];
  const { place, ask, all, refusal, ending, tmux, setPolicy } = await linkedRunner({ steps });
  await ask('startRun', { runId: 'r1', project: place, skill: 'notes' });
  await ask('followRun', { streamId: 'log', runId: 'r1' });
  const entries = (streamId) => all('log', { streamId }).flatMap((event) => event.entries);
  await eventually(() => entries('log').map(({ text }) => text)).toContain('working');

  const terminal = { streamId: 'tty', runId: 'r1', columns: 100, rows: 30 };
  const screen = () => Buffer.concat(all('terminal').map(({ bytes }) => Buffer.from(bytes, 'base64'))).toString();
  const type = (keys) => ask('typeInTerminal', { streamId: 'tty', bytes: Buffer.from(keys).toString('base64') });
  await ask('attachTerminal', terminal);
  await eventually(screen).toMatch(/Run r1\..*== working\r\n/s);
  waiting.release({ tool: 'Bash', input: { command: 'true' }, text: 'Grüße \\033 ✓' });
  await eventually(screen).toContain('Grüße \\033 ✓');
  await type('\x02c\nnew-window\n');
  await ask('resizeTerminal', { streamId: 'tty', columns: 90, rows: 20 });
  await eventually(() => tmux('r1', 'list-windows', '-F', '#{window_width}')).toBe('90\n');
  setPolicy({ attach: false });
  expect((await refusal('attachTerminal', { ...terminal, streamId: 'no' })).code).toBe('attach_not_allowed');

  await type('\x03');
  expect((await ending('r1')).result.status).toBe('cancelled');
  await eventually(() =>
    all('end')
      .map(({ streamId }) => streamId)
      .sort(),
  ).toEqual(['log', 'tty']);
  await ask('followRun', { streamId: 'rest', runId: 'r1', offset: entries('log')[1].offset });
  await eventually(() => entries('rest')).toEqual(entries('log').slice(2));
});

test("the server cannot see, stop or take over the machine's own runs", async () => {
  const { place, detach, refusal, record } = await linkedRunner({ steps: [hang] });
  const runId = await detach('notes');
  const input = { runId, streamId: 's', columns: 80, rows: 24, project: place, skill: 'notes' };
  for (const name of ['cancelRun', 'followRun', 'attachTerminal'])
    expect((await refusal(name, input)).code).toBe('run_not_found');
  expect((await refusal('startRun', input)).code).toBe('run_id_taken');
  expect(record(runId).finishedAt).toBeNull();
});

test('the sweep removes the worktree of a merged pull request, and tells the server', async () => {
  const shop = await linkedRunner({ steps: [writeNotes, { text: 'Done.' }] });
  const { place, ask, send, all, ending, github, project } = shop;
  await ask('startRun', { runId: 'r1', project: place, skill: 'notes', output: 'pr' });
  const { result, receipt } = await ending('r1');
  expect(result.pullRequest).toMatchObject({ number: 1, state: 'open' });
  send({ type: 'ack', runId: 'r1', receipt });
  await ask('checkProject', place);
  await shop.runner.stop();
  expect(project.has('../.wt-shop-run-r1')).toBe(true);

  github.merge(1);
  await shop.startRunner();
  await eventually(() => all('run').at(-1).result.pullRequest.state).toBe('merged');
  expect(all('run').at(-1).receipt).not.toBe(receipt);
  shop.expectNothingLeft();
});

test("an edit of an installed skill runs only once it is approved in the runner's clone, and only that edit", async () => {
  const { origin, project, place, install, github, ask, refusal, ending } = await linkedRunner();
  await install({ project: place });
  github.merge(1);
  const edit = (body) => origin.commit({ '.claude/skills/pdf/SKILL.md': skillText('pdf', { body }) });
  const input = (runId) => ({ runId, project: place, skill: 'pdf' });
  edit('Edited.\n');
  expect((await refusal('startRun', input('r1'))).code).toBe('skill_refused');

  project.git('pull', '-q');
  await succeeds(project.run('grant', 'pdf', '--current', '--accept'));
  await ask('startRun', input('r2'));
  expect((await ending('r2')).result.status).toBe('succeeded');
  edit('Edited again.\n');
  project.write({ 'skills-lock.json': '<<<<<<< HEAD\n' });
  expect((await refusal('startRun', input('r3'))).code).toBe('skill_refused');
  project.git('checkout', '-q', '.');
  expect((await refusal('startRun', input('r4'))).code).toBe('skill_refused');
});

test('a run on Codex gets exactly the scripts that were approved for it', async () => {
  const script = executable('#!/bin/sh\necho hello\n');
  const files = { '.agents/skills/notes/one.sh': script, '.agents/skills/notes/two.sh': script };
  const { place, ask, ending, runs, model } = await linkedRunner({ files });
  const approvedScripts = [{ skill: 'notes', path: 'two.sh' }];
  await ask('startRun', { runId: 'r1', project: place, skill: 'notes', profile: 'codex', approvedScripts });
  expect((await ending('r1')).result).toMatchObject({ status: 'succeeded', changedFiles: [] });
  expect(runs.readJson('r1/plan.json').skills).toMatchObject([{ name: 'notes', scripts: ['two.sh'] }]);
  expect(model.seen()).toContain('Take notes on');
});

test('a run whose supervisor died while the runner was down is reported as failed, and is not started again', async () => {
  const held = heldStep();
  const { runner, place, ask, ending, pidOf, startRunner, model } = await linkedRunner({ steps: [held.step] });
  const input = { runId: 'r1', project: place, skill: 'notes' };
  await ask('startRun', input);
  await held.reached;
  await runner.stop('SIGKILL');
  process.kill(pidOf('r1', 'supervisor'), 'SIGKILL');
  await startRunner();
  const { result } = await ending('r1');
  expect(result).toMatchObject({ status: 'failed', reason: expect.stringContaining('supervisor was killed') });
  expect(await ask('startRun', input)).toEqual(result);
  expect(model.requests.filter(({ tools }) => tools?.length)).toHaveLength(1);
});

test('a runner prunes an old run only once the server has acknowledged its end', async () => {
  const { machine, runner, place, ask, send, hello, ending, startRunner } = await linkedRunner({
    steps: [{ text: 'Noted.' }],
  });
  const { home } = machine;
  const folderOf = (id) => `.local/state/skillmoat/runs/${id}`;
  for (const runId of ['heard', 'owed']) await ask('startRun', { runId, project: place, skill: 'notes' });
  send({ type: 'ack', runId: 'heard', receipt: (await ending('heard')).receipt });
  await ending('owed');
  await eventually(() => home.has(`${folderOf('heard')}/unreported`)).toBe(false);
  await runner.stop();

  home.write({ '.config/skillmoat/settings.json': JSON.stringify({ retention: { runDays: 30 } }) });
  for (const path of ['heard', 'owed'].map((id) => `${folderOf(id)}/record.json`))
    home.write({ [path]: JSON.stringify({ ...home.readJson(path), finishedAt: '2020-01-01T00:00:00.000Z' }) });
  await startRunner();
  expect((await hello(2)).runs).toEqual(['owed']);
  await eventually(() => home.has(folderOf('heard'))).toBe(false);
  expect(home.has(`${folderOf('owed')}/record.json`)).toBe(true);
});
