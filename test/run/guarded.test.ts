import { describe, expect, test } from 'vitest';
import { startRun } from '../../src/run/start.ts';
import { createContext } from '../../src/settings/context.ts';
import { executable, skillText } from '../support/files.ts';
import { cloneFromGitHub } from '../support/github.ts';
import { programs } from '../support/programs.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { hang, runtimes, shell, workshop, writeNotes } from './workshop.ts';

const counting = {
  '.agents/skills/count/SKILL.md': skillText('count', { body: 'Run `scripts/count.sh`.\n' }),
  '.agents/skills/count/scripts/count.sh': executable('#!/bin/sh\necho 3 > count.txt\n'),
};

/** Runs the script by its path, then by the command that the guard's denial names. */
const runScript = [
  (body) => shell(`${/[\w./-]+\/mount\/skills\/count/.exec(JSON.stringify(body))[0]}/scripts/count.sh`)(body),
  (body) => shell(/run `([^`]+ exec [^`]+)`/.exec(JSON.stringify(body))?.[1] ?? 'true')(body),
];

describe.each(runtimes)('with %s', (runtime) => {
  test('the guard holds a skill to its grant though the repository switches hooks off, and the record shows it', async () => {
    const shop = await workshop({
      steps: [writeNotes],
      files: {
        '.agents/skills/notes/SKILL.md': skillText('notes', { more: 'allowed-tools: Read' }),
        '.claude/settings.json': '{ "disableAllHooks": true }',
        '.codex/config.toml': '[features]\nhooks = false\n',
      },
    });
    const config = shop.machine.home.read('.codex/config.toml');
    shop.machine.home.write({
      '.codex/config.toml': `${config}[projects."${shop.project.path}"]\ntrust_level = "trusted"\n`,
    });
    const record = await shop.run(0, 'notes', '--profile', runtime);
    for (const words of [['show', record.id], ['list']])
      expect((await shop.project.run('runs', ...words)).stdout).toContain('succeeded with 1 call denied');
    expect(record).toMatchObject({
      changedFiles: [],
      denialCount: 1,
      denials: [
        { by: 'guard', call: 'Bash echo noted > notes.txt', reason: expect.stringContaining('skillmoat grant notes') },
      ],
    });
  });

  test('a script is listed before the start, and runs in the sandbox once it is accepted', async () => {
    const shop = await workshop({ steps: runScript, files: counting });
    const { stderr } = await exits(3, shop.project.run('run', 'count', '--profile', runtime, '-y'));
    expect(stderr).toContain('count/scripts/count.sh');
    const record = await shop.run(0, 'count', '--profile', runtime, '--accept');
    expect(record.denials).toMatchObject([{ by: 'guard', reason: expect.stringContaining('sandbox') }]);
    expect(record.changedFiles).toEqual(['count.txt']);
    expect(Object.keys(shop.machine.home.folder('.codex/rules').tree())).toEqual([]);
    await exits(3, shop.project.run('run', 'count'));
  });
});

test('an approved script cannot write in a read-only Codex run', async () => {
  const shop = await workshop({ steps: runScript, files: counting });
  const record = await shop.run(0, 'count', '--profile', 'codex', '--accept', '--permission-mode', 'manual');
  expect(record.changedFiles).toEqual([]);
});

test('a script that was approved for good needs no --accept', async () => {
  const shop = await workshop({ steps: runScript, files: counting });
  await succeeds(shop.project.run('grant', 'count', '--script', 'scripts/count.sh'));
  expect((await shop.run(0, 'count')).changedFiles).toEqual(['count.txt']);
});

test('a run whose hook never reports is stopped as failed', async () => {
  const shop = await workshop({ steps: [writeNotes, hang], files: { '.agents/ada/persona.md': 'Be brief.' } });
  shop.configure({ defaultProfile: 'bare', profiles: { bare: { runtime: 'claude-code', args: ['--bare'] } } });
  expect(await shop.run(1, '--persona', 'ada', 'Write', '--output', 'pr')).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('hook never reported'),
  });
  expect(shop.pushedBranches()).toEqual([]);
});

test('an installed skill that was edited since its approval does not run', async () => {
  const shop = await workshop();
  const source = shop.machine.folder('source', { 'SKILL.md': skillText('pinned') });
  await succeeds(shop.project.run('add', source.path, '-y', '-a', 'codex'));
  await shop.run(0, 'pinned');
  shop.project.write({ '.agents/skills/pinned/SKILL.md': skillText('pinned', { body: 'Changed.' }) });
  expect((await exits(3, shop.project.run('run', 'pinned', '--accept'))).stderr).toContain('has changed since');
});

test("the agent can read a mounted skill's files and dependencies", async () => {
  const read = (path) => (body) => ({
    tool: 'Read',
    input: { file_path: `${/[\w./-]+\/mount\/skills\/own/.exec(JSON.stringify(body))[0]}/${path}` },
  });
  const shop = await workshop({ steps: [read('guide.md'), read('node_modules/a/index.js')] });
  shop.machine.home.folder('.claude/skills/own').write({
    'SKILL.md': skillText('own'),
    'guide.md': 'The guide.',
    'node_modules/a/index.js': '// The dependency.',
  });
  expect((await exits(3, shop.project.run('run', 'own'))).stderr).toContain('nobody has reviewed (node_modules)');
  expect((await shop.run(0, 'own', '--accept')).denials).toEqual([]);
  expect(shop.model.seen()).toMatch(/The guide\.[^]*The dependency\./);
});

test.each(runtimes)(
  '%s runs a script of a project deep in a repository, whatever the paths are called',
  async (runtime) => {
    const direct = (body) =>
      shell(`'${/\/[^"\\]+\/mount\/skills\/count/.exec(JSON.stringify(body))[0]}/scripts/count.sh'`)(body);
    const shop = await workshop({ steps: [direct, runScript[1]] });
    const nested = Object.fromEntries(Object.entries(counting).map(([path, file]) => [`apps/web/${path}`, file]));
    const lock = { 'apps/web/skills-lock.json': '{ "version": 1, "skills": {} }' };
    const { clone } = cloneFromGitHub(shop.machine, 'acme/mono', { ...nested, ...lock }, 'my #1 code;/mono é');
    // Codex matches no rule to a program whose path needs quotes.
    const state = `${runtime === 'codex' ? '' : 'my state, #1 '}${'long'.repeat(30)}`;
    const env = { XDG_STATE_HOME: shop.machine.home.join(state) };
    const running = clone
      .folder('apps/web')
      .runWith({ env }, 'run', 'count', '--profile', runtime, '--accept', '--json');
    const record = (await succeeds(running)).json();
    expect(record.changedFiles, JSON.stringify(record.denials)).toEqual(['apps/web/count.txt']);
  },
);

test("a plugin's skill runs where it is, under its bare name", async () => {
  const shop = await workshop({ steps: [writeNotes] });
  const market = shop.machine.folder('market', {
    '.claude-plugin/marketplace.json':
      '{"name":"m","owner":{"name":"Acme"},"plugins":[{"name":"kit","source":"./kit"}]}',
    'kit/.claude-plugin/plugin.json': '{"name":"kit"}',
    'kit/skills/audit/SKILL.md': skillText('audit', { more: 'allowed-tools: Read', body: 'From the plugin.' }),
  });
  await succeeds(shop.project.start(programs.claude, ['plugin', 'marketplace', 'add', market.path]).done);
  await succeeds(shop.project.start(programs.claude, ['plugin', 'install', 'kit@m']).done);
  const { id } = await shop.run(0, 'audit');
  expect(shop.record(id)).toMatchObject({
    skill: 'kit:audit',
    branch: `run/${id}-kit-audit`,
    denials: [{ by: 'guard' }],
  });
  expect(shop.model.seen()).toContain('From the plugin.');
});

test('a caller that approves no script still starts the run, and the guard denies the script', async () => {
  const shop = await workshop({ steps: runScript, files: counting });
  const context = createContext({ cwd: shop.project.path, env: shop.machine.env });
  const { id } = await startRun(context, { skill: 'count', approvedScripts: [] });
  const { changedFiles, denials } = await shop.ended(id);
  expect(changedFiles).toEqual([]);
  expect(denials.at(-1).reason).toContain('has not been approved');
});
