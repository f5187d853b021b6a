import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { executable, link, skillText } from '../support/files.ts';
import { startGitHub } from '../support/github.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';

const pdf = { 'SKILL.md': skillText('pdf'), 'scripts/fill "form".sh': executable('echo fill\r\n') };

async function setUp(registryFiles = {}, options = {}) {
  const machine = scratch();
  const github = await startGitHub(machine, options);
  onTestFinished(github.close);
  const registry = machine.github('acme/registry', { 'README.md': 'Skills', ...registryFiles });
  const skill = machine.project.folder('pdf');
  skill.write(pdf);
  const publish = (...flags) => skill.run('publish', '--registry', 'acme/registry', ...flags);
  const untouched = () => expect([registry.git('branch'), github.pullRequests]).toEqual(['* main', []]);
  return { machine, github, registry, skill, publish, untouched };
}

test('it opens one pull request with the exact files, however often it is run', async () => {
  const { machine, github, registry, skill, publish } = await setUp({
    '.gitignore': '*.sh',
    '.gitattributes': '*.sh text',
  });
  skill.write({ '../.gitignore': '.env', '.env': 'private' });
  for (const _attempt of [1, 2])
    expect((await succeeds(publish('-y'))).stdout).toBe('Submitted pdf: https://github.com/acme/registry/pull/1\n');
  expect(github.pullRequests).toMatchObject([
    { repository: 'acme/registry', base: 'main', title: 'Add the pdf skill' },
  ]);
  expect(github.pullRequests[0].body).toMatch(/\*\*pass\*\*[^]*\n {4}script:scripts\/fill/);

  github.merge(1);
  expect(registry.tree('skills/pdf')).toEqual(pdf);
  expect((await succeeds(publish('-y'))).stdout).toContain('already has this version');
  expect(readdirSync(machine.env.TMPDIR).filter((name) => name.startsWith('skillmoat'))).toEqual([]);
});

test('an update replaces the folder, and the registry can come from the settings', async () => {
  const { machine, github, registry, skill } = await setUp({
    'shared/pdf/old.md': 'old',
    'shared/other/SKILL.md': 'x',
  });
  machine.home.write({
    '.config/skillmoat/settings.json': '{ "publish": { "registry": "git@github.com:acme/registry.git" } }',
  });
  expect((await succeeds(skill.run('publish', '--into', 'shared', '-y', '--json'))).json().change).toBe('update');
  github.merge(1);
  expect(registry.tree('shared/pdf')).toEqual(pdf);
  expect(registry.has('shared/other/SKILL.md')).toBe(true);
});

test('someone who may not push proposes from a fork', async () => {
  const intercept = ({ path }) =>
    path === '/repos/acme/registry/forks' ? { json: { full_name: 'tester/registry' } } : undefined;
  const refusal = executable('#!/bin/sh\necho "Permission to acme/registry.git denied to tester." >&2\nexit 1\n');
  const { machine, github, registry, publish } = await setUp({ '.git/hooks/pre-receive': refusal }, { intercept });
  const fork = machine.folder('github/tester/registry.git');
  fork.git('clone', '-q', '--bare', registry.path, '.');
  await succeeds(publish('-y'));
  const [owner, branch] = github.pullRequests[0].head.split(':');
  expect(owner).toBe('tester');
  expect(fork.git('show', `${branch}:skills/pdf/SKILL.md`)).toContain('name: pdf');
});

test('a secret is refused even with --force, and never shown', async () => {
  const { skill, publish, untouched } = await setUp();
  const token = ['ghp', 'q7Rk2Lm9Xw4Tz8Vb1Nc6Hd3Jf5Gs0PyAeU4i'].join('_');
  skill.write({ 'scripts/call.py': `\nTOKEN = "${token}"\n` });
  const { stderr } = await exits(3, publish('-y', '--force'));
  expect(stderr).toContain('scripts/call.py:2');
  expect(stderr).not.toContain(token);
  await exits(3, skill.run('pack', '--force'));
  untouched();

  const waivers = [{ digest: /sha256:\w+/.exec(stderr)[0], rule: 'embedded-secret', reason: 'made up' }];
  skill.write({ '../skillmoat.json': JSON.stringify({ waivers }) });
  await succeeds(publish('--dry-run'));
});

test('nothing is sent for an invalid or blocked skill, a dry run, or without a yes', async () => {
  const { skill, publish, untouched } = await setUp();
  expect((await succeeds(publish('--dry-run', '-y'))).stdout).toContain('would add skills/pdf');
  expect((await exits(2, publish())).stderr).toContain('pass -y');
  expect((await exits(2, skill.run('publish', '-y'))).stderr).toContain('--registry');
  await exits(3, publish('-y', '--into', '../outside'));

  skill.write({ '../private.txt': 'private', 'leak.txt': link('../private.txt') });
  expect((await exits(3, publish('-y'))).stderr).toContain('leak.txt');
  skill.write({ 'SKILL.md': skillText('PDF') });
  expect((await exits(1, publish('-y', '--force'))).stderr).toContain('SKILL.md:2');
  untouched();
});
