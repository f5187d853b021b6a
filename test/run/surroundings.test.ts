import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { readRule } from '../../src/agents/claude-code/settings.ts';
import { attachCommand } from '../../src/run/runs.ts';
import { createContext } from '../../src/settings/context.ts';
import { executable, skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { heldStep } from '../support/runner.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';
import { eventually, hang, shell, workshop, writeNotes } from './workshop.ts';

const skillFolderIn = (body) => /Base directory for this skill: ([^\\]+)/.exec(JSON.stringify(body))[1];

/** Too long for a socket, and with all that tmux, a link or a rule could take for syntax. */
const awkward = (machine) => ({
  XDG_STATE_HOME: `${machine.root}/é (a) b,c #{d};/${'long'.repeat(30)}`,
  LC_ALL: 'POSIX',
  TMUX: `${machine.root}/outer,1,1`,
});

test("Claude Code reads a skill's files and runs its script from a state folder with an awkward name", async () => {
  const shop = await workshop({
    steps: [
      (body) => ({ tool: 'Read', input: { file_path: `${skillFolderIn(body)}/guide.md` } }),
      (body) => shell(`sh '${skillFolderIn(body)}/one.sh'`)(body),
      // Where there is a sandbox, the guard names the command to use instead.
      (body) => shell(/`([^`]* exec notes one.sh)/.exec(JSON.stringify(body.messages.at(-1)))?.[1] ?? 'true')(body),
    ],
    files: {
      '.agents/skills/notes/guide.md': 'Keep it short.\n',
      '.agents/skills/notes/one.sh': executable('#!/bin/sh\nexpr 600 + 54\n'),
    },
  });
  shop.machine.home.write({ '.tmux.conf': 'set -g destroy-unattached on\nset -g base-index 7\nkill-server\n' });
  const run = shop.project.runWith({ env: awkward(shop.machine) }, 'run', 'notes', '--accept', '--json', 'a; #{b};');
  expect((await succeeds(run)).json().denials.filter(({ by }) => by === 'agent')).toEqual([]);
  for (const text of ['Take notes on: a; #{b};', 'Keep it short.', '"654']) expect(shop.model.seen()).toContain(text);
});

test("a folder's name is no pattern in Claude Code's rule for it", () => {
  expect(readRule('/a [b]*')).toBe(String.raw`Read(//a \[b\]\*/**)`);
});

test('Codex is given the text of a skill whose path cannot be in a link', async () => {
  const shop = await workshop({ steps: [] });
  await succeeds(shop.project.runWith({ env: awkward(shop.machine) }, 'run', 'notes', '--profile', 'codex'));
  expect(shop.model.seen()).toContain('Take notes on');
});

test("Claude Code cannot load a skill that fits a pattern of policy's `notRunnable`", async () => {
  const names = ['cs-worker', 'night-deploy', 'allowed'];
  const skills = names.map((name) => [`.claude/skills/${name}/SKILL.md`, skillText(name, { body: `Body of ${name}` })]);
  const shop = await workshop({
    steps: names.map((skill) => ({ tool: 'Skill', input: { skill } })),
    files: { ...Object.fromEntries(skills), 'skillmoat.json': '{ "notRunnable": ["cs-*", "*-Deploy"] }' },
  });
  expect((await shop.run(0, 'notes')).denials.map(({ call }) => call)).toEqual([
    'Skill cs-worker',
    'Skill night-deploy',
  ]);
  expect(new Set(shop.model.seen().match(/Body of [\w-]+/g))).toEqual(new Set(['Body of allowed']));
});

test("Codex cannot read a skill that policy's `notRunnable` lists", async () => {
  const shop = await workshop({
    steps: [shell('cat .agents/skills/cs-worker/SKILL.md')],
    files: {
      '.agents/skills/cs-worker/SKILL.md': skillText('cs-worker', { body: 'Body of the worker' }),
      'skillmoat.json': '{ "notRunnable": ["cs-*"] }',
    },
  });
  await shop.run(0, 'notes', '--profile', 'codex');
  expect(shop.model.seen()).toContain('lists it under notRunnable');
  expect(shop.model.seen()).not.toContain('Body of the worker');
});

/** A workshop whose `run` is not root's. */
async function ordinaryUser(skip, steps) {
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const canStart = [programs.claude, programs.skillmoat].map((path) => `test -r '${path}'`).join(' && ');
  skip(
    spawnSync('sh', ['-c', `${canStart} && '${process.execPath}' -v`], user).status !== 0,
    'only root can read this checkout',
  );
  const shop = await workshop({ steps });
  if (user.uid) execFileSync('chown', ['-R', '65534:65534', shop.machine.root]);
  const run = async (...args) => (await succeeds(shop.project.runWith(user, 'run', '--json', ...args))).json();
  return { ...shop, run };
}

test("under bypassPermissions Claude Code asks nothing, and the guard's denials still hold", async ({ skip }) => {
  // Claude Code refuses this mode to root.
  const { run } = await ordinaryUser(skip, [shell('node -p 40+2 > answer.txt'), shell('cat ~/.netrc')]);
  expect(await run('notes', '--permission-mode', 'bypassPermissions')).toMatchObject({
    changedFiles: ['answer.txt'],
    denials: [{ by: 'guard' }],
  });
});

test('a worktree in which the agent left read-only folders is removed, and no link is followed', async ({ skip }) => {
  const steps = [shell('mkdir -p mod/a && echo 1 > mod/a/f && ln -s ../../shop/.git mod/git && chmod 555 mod/a mod')];
  const { run, project } = await ordinaryUser(skip, steps);
  const { mode } = statSync(project.join('.git'));
  expect(await run('notes', '--permission-mode', 'bypassPermissions')).toMatchObject({
    changedFiles: ['mod/a/f', 'mod/git'],
    worktree: null,
  });
  expect(readdirSync(project.join('..'))).toEqual(['shop']);
  expect(statSync(project.join('.git')).mode).toBe(mode);
});

test('q detaches from a run, also inside another tmux, and leaves it running', async () => {
  const shop = await workshop({ steps: [hang] });
  const id = await shop.detach('notes');
  const terminal = openTerminal(shop.machine, shop.project, ['runs', 'attach', id]);
  await terminal.shows(/== working[^]*q leaves it running/);
  terminal.press('q');
  await terminal.shows('detached');
  expect(shop.record(id).status).toBe('running');
});

test('a viewer that has stopped reading does not hold up the run', async () => {
  const held = heldStep();
  const shop = await workshop({
    steps: [held.step],
    settings: { profiles: { wordy: { runtime: 'claude-code', binary: '~/wordy' } } },
  });
  const content = [{ type: 'text', text: 'word '.repeat(1000) }];
  shop.machine.home.write({
    events: `${JSON.stringify({ type: 'assistant', message: { id: 'm', model: 'opus', content } })}\n`.repeat(1000),
    wordy: executable('#!/bin/sh\nclaude "$@" | cat\ncat ~/events\n'),
  });
  const id = await shop.detach('notes', '--profile', 'wordy');
  await held.reached;
  const { program, args, cwd } = await attachCommand(createContext({ env: shop.machine.env }), id, { control: true });
  const viewer = spawn(program, args, { cwd, env: shop.machine.env });
  onTestFinished(() => void (viewer.stdout.destroy(), viewer.kill()));
  await eventually(() => shop.tmux(id, 'list-clients')).not.toBe('');
  held.release({ text: 'Done.' });
  expect(await shop.ended(id)).toMatchObject({ status: 'succeeded', reason: null });
});

test('a run that ends in a pull request does not start if gh is signed out', async () => {
  const shop = await workshop({ steps: [writeNotes] });
  const run = shop.project.runWith({ env: { GH_TOKEN: undefined } }, 'run', 'notes', '--output', 'pr');
  expect((await exits(1, run)).stderr).toContain('gh auth login --hostname github.com');
  expect(shop.model.requests).toEqual([]);
});

test("the record's patch holds no credential or folder of the run, and still applies; the file is exact", async () => {
  const secret = 'sesame-open-1';
  const shop = await workshop({
    steps: [shell('echo "$SHOP_TOKEN $PWD/a.md $HOME" >> README.md')],
    files: { 'README.md': '# Shop\n' },
    settings: { profiles: { own: { runtime: 'codex', env: { SHOP_TOKEN: secret } } } },
  });
  const { id, patch, patchFile } = await shop.run(0, 'notes', '--profile', 'own');
  shop.project.git('apply', shop.machine.home.write({ 'sent.patch': patch }) + '/sent.patch');
  expect(shop.project.read('README.md')).toBe(`# Shop\n*** a.md ${shop.machine.home.path}\n`);
  expect(shop.project.read(patchFile)).toContain(`+${secret} ${shop.machine.root}`);
  expect((await shop.project.run('runs', 'logs', id)).stdout).toContain('masked in this diff');
});
