import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { attachCommand, followRun, waitForRun } from '../../src/run/runs.ts';
import { startRun } from '../../src/run/start.ts';
import { createContext } from '../../src/settings/context.ts';
import { executable, link, skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';
import { eventually, hang, shell, workshop, writeNotes } from './workshop.ts';

const skill = (name, more, body?) => ({ [`.agents/skills/${name}/SKILL.md`]: skillText(name, { more, body }) });
const contextOf = (shop) => createContext({ cwd: shop.project.path, env: shop.machine.env });

test('what is wrong with a request is said before anything starts', async () => {
  const shop = await workshop({
    files: {
      ...skill('brief', 'input-schema:\n  company: string\n  depth: [quick, deep]'),
      ...skill('costly', 'estimated-cost-usd: 0.20'),
      ...skill('cs-worker', ''),
      'skillmoat.json': '{ "notRunnable": ["cs-*"] }',
    },
  });
  for (const [code, args, message] of [
    [1, 'notez', 'did you mean notes?'],
    [2, 'notes --timeout 361', 'at most 360 minutes'],
    [2, 'notes --profile codx', 'did you mean codex?'],
    [1, 'notes --base nope', 'origin/nope could not be fetched'],
    [1, 'notes --base origin/main', 'name the branch without `origin/`'],
    [2, 'brief company=acme depth=wide', '`depth` must be one of quick, deep'],
    [2, 'brief depth=deep', '`company` is required'],
    [2, 'notes --profile codex --max-cost 1', 'needs a model with a price'],
    [3, 'costly', 'estimated at $0.20'],
    [3, 'cs-worker -y --accept', 'not_runnable'],
    [1, '--persona nobody task', 'no persona named nobody'],
  ] as const) {
    expect((await exits(code, shop.project.run('run', ...args.split(' ')))).stderr).toContain(message);
  }
  expect(shop.ids()).toEqual([]);
  shop.expectNothingLeft();
});

test('two runs work at once, and the rest start in the order in which they came', async () => {
  const shop = await workshop({ steps: [hang, hang, hang, hang] });
  const ids = [];
  for (const word of ['a', 'b', 'c', 'd']) ids.push(await shop.detach('notes', word));
  const statuses = () => ids.map((id) => shop.record(id).status).join(' ');
  await eventually(() => shop.model.requests.length).toBe(2);
  expect(statuses()).toBe('running running queued queued');
  await succeeds(shop.project.run('runs', 'cancel', ids[1]));
  await eventually(() => shop.model.requests.length).toBe(3);
  expect(statuses()).toBe('running cancelled running queued');
  await succeeds(shop.project.run('runs', 'cancel', ids[3]));
  expect(shop.record(ids[3])).toMatchObject({ status: 'cancelled', startedAt: null });
  const { json } = await shop.project.run('runs', 'list', '--status', 'running', '--json');
  expect(json().map(({ id }) => id)).toEqual([ids[2], ids[0]]);
});

test("the agent gets the caller's environment and the profile's, and no file or command line holds them", async () => {
  // In a script of the project's, since the guard denies a line that prints a token.
  const show = 'printenv CALLER_TOKEN PROFILE_TOKEN CLAUDE_CONFIG_DIR TERM TMUX';
  const shop = await workshop({
    files: { 'show.sh': show },
    steps: [shell('sh show.sh'), { text: 'It is caller-value.', ...shell('ls')({ messages: [] }) }, hang],
  });
  shop.machine.home.write({
    'tools/agent': link(programs.claude),
    'work/settings.json': '{"permissions":{"allow":["Bash"]}}',
  });
  const work = {
    runtime: 'claude-code',
    binary: '~/tools/agent',
    configDir: '~/work',
    env: { PROFILE_TOKEN: 'profile-value' },
  };
  shop.configure({ defaultProfile: 'work', profiles: { work } });
  const env = { CALLER_TOKEN: 'caller-value', TERM: 'vt100' };
  const { id } = (await succeeds(shop.project.runWith({ env }, 'run', 'notes', '--detach', '--json'))).json();
  await eventually(() => shop.model.requests.length).toBe(3);

  expect(shop.model.seen()).toContain(`caller-value\\nprofile-value\\n${shop.machine.home.join('work')}\\nvt100"`);
  const { stdout: commandLines } = await shop.project.start('ps', ['-axww', '-o', 'args']).done;
  expect(commandLines).toContain(`skillmoat-run-${id}`);
  const state = shop.machine.home.join('.local');
  const stored = readdirSync(state, { recursive: true, withFileTypes: true })
    // The agent's own transcript has what it printed.
    .filter((entry) => entry.isFile() && !entry.parentPath.includes(`${id}/agent/`))
    .map((entry) => readFileSync(`${entry.parentPath}/${entry.name}`, 'utf8'));
  expect(commandLines + stored.join()).toContain('It is ***.');
  expect(commandLines + stored.join()).not.toMatch(/caller-value|profile-value/);
});

test('a project sets the default permission mode, but cannot bypass permissions', async () => {
  const shop = await workshop({ steps: [writeNotes], files: { 'skillmoat.json': '{ "permissionMode": "manual" }' } });
  expect(await shop.run(0, 'notes')).toMatchObject({
    permissionMode: 'manual',
    changedFiles: [],
    denials: [{ by: 'agent', call: 'Bash echo noted > notes.txt' }],
  });
  const asked = await succeeds(shop.project.run('run', 'notes', '--permission-mode', 'acceptEdits'));
  expect(asked.stderr).toContain('acceptEdits differs from the default here, manual');

  shop.project.write({ 'skillmoat.json': '{ "permissionMode": "bypassPermissions" }' });
  const { stderr, json } = await succeeds(shop.project.run('run', 'notes', '--json'));
  expect(stderr).toContain('cannot choose bypassPermissions');
  expect(json().permissionMode).toBe('acceptEdits');
});

test('output-schema marks the expected files, even an ignored one, and shows those that were not written', async () => {
  const schema = 'input-schema:\n  out: string\noutput-schema:\n  out: string\n  chart: charts/*.png\n  mood: string';
  const shop = await workshop({
    steps: [shell('echo a > "my brief.md"; echo b > other.md')],
    files: { ...skill('brief', schema), '.gitignore': 'my*\n' },
  });
  const record = await shop.run(0, 'brief', 'out=my brief.md');
  expect(record.expectedFiles).toEqual([
    { name: 'out', pattern: 'my brief.md', files: ['my brief.md'] },
    { name: 'chart', pattern: 'charts/*.png', files: [] },
  ]);
  expect((await shop.project.run('runs', 'show', record.id)).stdout).toContain('charts/*.png was not written');
});

test('a caller can give the id, base and skills, start it twice, and resume the log from an offset', async () => {
  const shop = await workshop({ steps: [writeNotes, { text: 'Done.' }] });
  shop.origin.git('checkout', '-q', '-b', 'release/2');
  const baseCommit = shop.origin.commit({ 'two.txt': '2' });
  const given = shop.machine.folder('account/notes', { 'SKILL.md': skillText('notes', { body: 'From the account.' }) });
  const options = { id: 'job_7', skill: 'notes', base: 'release/2', skillFolders: [given.path] };
  const context = contextOf(shop);
  await Promise.all([startRun(context, options), startRun(context, options)]);

  const follow = async (offset) => {
    const entries = [];
    for await (const batch of followRun(context, 'job_7', { offset })) entries.push(...batch);
    return entries;
  };
  const entries = await follow(0);
  expect(
    entries
      .filter(({ type }) => type === 'phase')
      .map(({ text }) => text)
      .join(' '),
  ).toBe('queued preparing working collecting cleaning');
  expect(await follow(entries[2].offset)).toEqual(entries.slice(3));
  expect(await startRun(context, options)).toMatchObject({ status: 'succeeded', baseCommit });
  expect(shop.model.requests).toHaveLength(2);
  expect(shop.model.seen()).toContain('From the account.');
  expect(shop.model.seen()).not.toContain('Take notes on');
});

test('a start that was killed before or after tmux came up is made good by starting again', async () => {
  const shop = await workshop();
  shop.state.write({ 'before/plan.json': '{ "half' });
  await startRun(contextOf(shop), { id: 'before', skill: 'notes' });
  expect((await waitForRun(contextOf(shop), 'before')).status).toBe('succeeded');

  const tmux = (await shop.project.start('sh', ['-c', 'command -v tmux']).done).stdout.trim();
  shop.bin.write({ tmux: executable(`#!/bin/sh\n${tmux} "$@"\nkill -9 $PPID\n`) });
  expect((await shop.project.run('run', 'notes')).signal).toBe('SIGKILL');
  shop.bin.write({ tmux: null });
  const id = readdirSync(shop.state.path).find((name) => /^[\da-f]{8}$/.test(name));
  await startRun(contextOf(shop), { id, skill: 'notes' });
  expect((await waitForRun(contextOf(shop), id)).status).toBe('succeeded');
  expect(shop.model.requests).toHaveLength(2);
});

test('tmux that cannot make its socket stops the start with its own reason, though it exits 0', async () => {
  const shop = await workshop();
  const tmux = (await shop.project.start('sh', ['-c', 'command -v tmux']).done).stdout.trim();
  shop.bin.write({ tmux: executable(`#!/bin/sh\nshift 3\n${tmux} -S missing/tmux.sock "$@"\nexit 0\n`) });
  const { stderr } = await exits(1, shop.project.run('run', 'notes'));
  expect(stderr).toMatch(/tmux did not start: .*missing\/tmux\.sock/);
  expect(shop.ids()).toEqual([]);
  shop.expectNothingLeft();
});

test('a run can be attached to through control mode or a terminal, where Ctrl-C cancels it', async () => {
  const shop = await workshop({ steps: [writeNotes, hang] });
  const id = await shop.detach('notes');
  await eventually(() => shop.model.requests.length).toBe(2);

  const { program, args, cwd } = await attachCommand(contextOf(shop), id, { control: true });
  const control = spawn(program, args, { cwd, env: shop.machine.env });
  onTestFinished(() => void control.kill());
  let heard = '';
  control.stdout.on('data', (chunk) => (heard += chunk));
  control.stdin.write('capture-pane -p\n');
  await eventually(() => heard).toContain(`skillmoat-run-${id}`);
  await eventually(() => heard).toContain('== working');

  const terminal = openTerminal(shop.machine, shop.project, ['runs', 'attach', id]);
  await terminal.shows('> Bash echo noted');
  terminal.press('C-c');
  expect((await shop.ended(id)).status).toBe('cancelled');
  expect((await exits(1, shop.project.run('runs', 'attach', id))).stderr).toContain('is over');
});

test('on a terminal the arguments and the cost are asked for, and Ctrl-C cancels the run', async () => {
  const shop = await workshop({
    steps: [hang],
    files: skill('costly', 'argument-hint: <since tag>\nestimated-cost-usd: 0.20'),
  });
  const terminal = openTerminal(shop.machine, shop.project, ['run', 'costly'], {
    program: ['sh', '-c', 'exec "$@"', 'sh', process.execPath, programs.skillmoat],
  });
  await terminal.shows('<since tag>');
  terminal.press('since v2', 'Enter');
  await terminal.shows(/estimated at \$0\.20[^]*Start the run\?/);
  terminal.press('y');
  await eventually(() => shop.model.seen()).toContain('since v2');
  terminal.press('C-c');
  expect((await shop.ended(shop.ids()[0])).status).toBe('cancelled');
});

test('a damaged or newer record is named, and the other runs are still listed', async () => {
  const shop = await workshop();
  const { id } = await shop.run(0, 'notes');
  shop.state.write({ 'torn/record.json': '{ "vers', 'newer/record.json': '{ "version": 2 }' });
  const { stdout, stderr } = await succeeds(shop.project.run('runs'));
  expect(stdout).toContain(id);
  expect(stderr).toMatch(/unknown format[^]*is damaged/);
  expect((await exits(1, shop.project.run('runs', 'show', 'absent'))).stderr).toContain('there is no run absent');
  await exits(2, shop.project.run('runs', 'logs', '../x'));
  shop.state.write({ torn: null, newer: null });
});
