import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createContext } from '../../src/settings/context.ts';
import { conversation } from '../guard/guarded.ts';
import { executable, link, skillText } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';
import { linkedRunner } from './scripted-server.ts';

test('a skill is added, updated and removed by pull request, and the checkout is never touched', async () => {
  const shop = await linkedRunner({ files: { '.gitignore': '.claude\n' } });
  const { machine, project, origin, source, github, place, install, ask } = shop;
  const hook = executable(`#!/bin/sh\ntouch ${machine.root}/hooked\n`);
  project.write({ 'README.md': 'Unsaved work.\n', '.git/hooks/pre-commit': hook, '.git/hooks/pre-push': hook });

  const added = await install({ project: place });
  expect(added).toMatchObject({ action: 'installed', name: 'pdf', pullRequest: { number: 1, branch: 'skills/pdf' } });
  expect(origin.git('log', '--format=%s%(trailers)', 'main..skills/pdf')).toBe('chore(skill): add pdf');
  expect(origin.git('diff', '--name-only', 'main', 'skills/pdf').split('\n')).toEqual([
    '.claude/skills/.gitattributes',
    '.claude/skills/pdf/.skillmoat.json',
    '.claude/skills/pdf/SKILL.md',
    '.claude/skills/pdf/scripts/pages.sh',
    'skills-lock.json',
  ]);
  const { commit, digest } = added;
  for (const fact of ['acme/skills', commit, digest, 'scripts/pages.sh', 'tool:Write', 'shared.md'])
    expect(github.pullRequests[0].body).toContain(fact);
  expect((await install({ project: place })).pullRequest).toEqual(added.pullRequest);

  github.merge(1);
  expect(origin.readJson('.claude/skills/pdf/.skillmoat.json')).toEqual({
    version: 1,
    source: 'acme/skills',
    skill: 'pdf',
    commit,
    digest,
    installedAt: expect.any(String),
  });
  expect((await succeeds(origin.run('list', '--json'))).json()).toContainEqual(
    expect.objectContaining({ name: 'pdf', status: 'ok' }),
  );
  expect(await install({ project: place })).toMatchObject({ action: 'unchanged', pullRequest: null });

  source.commit({ 'skills/pdf/guide.md': 'More.\n' });
  expect(await install({ project: place })).toMatchObject({ action: 'updated', pullRequest: { number: 2 } });
  github.merge(2);
  expect(origin.has('.claude/skills/pdf/guide.md')).toBe(true);

  expect(await ask('remove', { project: place, skill: 'pdf' })).toMatchObject({ pullRequest: { number: 3 } });
  github.merge(3);
  expect(origin.has('.claude')).toBe(false);
  expect(origin.readJson('skills-lock.json').skills).toEqual({});

  expect(project.git('status', '--porcelain', '--ignored')).toBe('M README.md');
  expect(readdirSync(machine.root)).not.toContain('hooked');
  shop.expectNothingLeft();
});

test("a skill's branch is reused only when no open pull request and no one's commits are on it", async () => {
  const { project, origin, source, github, place, install, preview, refusal } = await linkedRunner();
  project.git('branch', 'skills/pdf');
  const target = { project: place, profile: 'codex' };
  const refused = async () => (await refusal('install', { ...target, previewId: (await preview()).id })).code;
  await install(target);
  expect(origin.git('ls-tree', '--name-only', 'skills/pdf:.agents/skills')).toContain('pdf');

  source.commit({ 'skills/pdf/guide.md': 'More.\n' });
  expect(await refused()).toBe('pull_request_open');
  github.mark(1, 'CLOSED');
  expect((await install(target)).pullRequest.number).toBe(2);
  expect(origin.git('rev-list', '--count', 'main..skills/pdf')).toBe('1');

  github.mark(2, 'CLOSED');
  origin.git('checkout', '-q', 'skills/pdf');
  const own = origin.commit({ 'notes.md': 'Mine.\n' });
  origin.git('checkout', '-q', 'main');
  expect(await refused()).toBe('branch_in_use');
  expect(origin.git('rev-parse', 'skills/pdf')).toBe(own);
  expect(project.git('rev-parse', 'skills/pdf')).toBe(project.git('rev-parse', 'main'));
});

test('a change that is proposed for one base is not proposed again for another, with the commits between them', async () => {
  const { origin, github, place, install, preview, refusal } = await linkedRunner();
  origin.git('branch', 'release');
  origin.commit({ 'unreleased.md': 'New.\n' });
  await install({ project: place });
  const input = { project: { ...place, base: 'release' }, previewId: (await preview()).id };
  expect((await refusal('install', input)).code).toBe('pull_request_open');
  expect(github.pullRequests).toHaveLength(1);
});

test("findings need approval, and nothing overrides the project's policy", async () => {
  const { origin, source, github, place, preview, refusal, ask, expectNothingLeft } = await linkedRunner();
  source.commit({ 'skills/slides/SKILL.md': skillText('slides', { more: 'allowed-tools: Bash' }) });
  const input = { project: place, previewId: (await preview('slides')).id };
  expect(await refusal('install', input)).toMatchObject({ code: 'not_approved', details: { need: 'accept' } });
  origin.commit({ 'skillmoat.json': JSON.stringify({ allowedSources: ['other/*'] }) });
  expect((await refusal('install', { ...input, force: true })).code).toBe('policy_refused');
  expectNothingLeft();

  origin.commit({ 'skillmoat.json': null });
  await ask('install', { ...input, accept: true });
  expect(github.pullRequests).toHaveLength(1);
  expect(github.pullRequests[0].body).toContain('unrestricted-shell');
  for (const skill of ['*', 'acme/skills', 'absent', '..'])
    expect((await refusal('remove', { project: place, skill })).code).toBe('not_installed');
});

test('the worktree of an install that was killed is cleared at the next start', async () => {
  const { runner, project, place, preview, tell, gateGit, startRunner, expectNothingLeft } = await linkedRunner();
  const { id: previewId } = await preview();
  const gate = gateGit('ls-remote -- ');
  tell('install', { previewId, project: place });
  await gate.reached();
  expect(readdirSync(project.join('..'))).toEqual([expect.stringMatching(/^\.wt-shop-skill-\w+$/), 'shop']);
  await runner.stop('SIGKILL');
  gate.open();
  await startRunner();
  expectNothingLeft();
});

test('each profile gets its own copy, and an edited one is not removed', async () => {
  const profiles = {
    work: { runtime: 'claude-code', configDir: '~/work' },
    lab: { runtime: 'codex', configDir: '~/lab' },
  };
  const { machine, install, ask, refusal } = await linkedRunner({ runs: { profiles } });
  const folders = { 'claude-code': '.claude', codex: '.agents', work: 'work', lab: 'lab' };
  const holders = () =>
    Object.keys(folders).filter((name) => machine.home.has(`${folders[name]}/skills/pdf/.skillmoat.json`));
  for (const profile of Object.keys(folders)) expect((await install({ profile })).action).toBe('installed');
  expect(holders()).toEqual(['claude-code', 'codex', 'work', 'lab']);
  expect((await install({ profile: 'work' })).action).toBe('unchanged');

  for (const profile of ['codex', 'lab']) await ask('remove', { profile, skill: 'pdf' });
  expect(holders()).toEqual(['claude-code', 'work']);
  machine.home.write({ 'work/skills/pdf/SKILL.md': skillText('pdf', { body: 'Edited.\n' }) });
  const env = { ...machine.env, CLAUDE_CONFIG_DIR: machine.home.join('work') };
  const talk = conversation({ context: createContext({ cwd: machine.project.path, env }) });
  expect(await talk.say('/pdf')).toContain('has changed since it was approved');
  expect((await refusal('remove', { profile: 'work', skill: 'pdf' })).code).toBe('local_work');
  await ask('remove', { profile: 'claude-code', skill: 'pdf' });
  expect(holders()).toEqual(['work']);
});

test('the inventory has the skills of origin, not of the working tree, then those of profiles and plugins', async () => {
  const { machine, origin, project, github, place, install, ask } = await linkedRunner();
  const { digest } = await install({ project: place });
  github.merge(1);
  await install({ profile: 'claude-code' }, 'slides');
  const commit = origin.commit({
    '.agents/skills/misnamed/SKILL.md': skillText('other'),
    '.agents/skills/linked/SKILL.md': skillText('linked'),
    '.agents/skills/linked/readme': link('../../../README.md'),
    '.agents/skills/no-skill/README.md': 'Nothing.\n',
    '.claude/skills/notes': link('../../.agents/skills/notes'),
    'skillmoat.json': JSON.stringify({ notRunnable: ['notes'] }),
  });
  project.write({ '.agents/skills/unpushed/SKILL.md': skillText('unpushed') });
  const plugin = machine.folder('plugin', { 'skills/lint/SKILL.md': skillText('lint') });
  machine.home.write({
    '.claude/settings.json': JSON.stringify({ enabledPlugins: { 'kit@acme': true } }),
    '.claude/plugins/installed_plugins.json': JSON.stringify({
      plugins: { 'kit@acme': [{ installPath: plugin.path }] },
    }),
  });

  expect(await ask('inventory', { project: place })).toMatchObject({
    commit,
    skills: [
      { name: 'linked', group: 'project', repositorySkill: false, problem: 'readme is a link' },
      { name: 'misnamed', repositorySkill: false, problem: expect.stringContaining('names the skill "other"') },
      { name: 'notes', path: '.agents/skills/notes', repositorySkill: true, problem: null, runnable: false },
      { name: 'pdf', runnable: true, digest, provenance: { digest }, scripts: ['scripts/pages.sh'] },
      { name: 'slides', group: 'profile', profile: 'claude-code', provenance: { source: 'acme/skills' } },
      { name: 'kit:lint', group: 'plugin' },
    ],
  });
});

test('repository skills come from the default branch, whatever the base', async () => {
  const { origin, place, ask } = await linkedRunner();
  origin.git('checkout', '-q', '-b', 'release');
  origin.commit({ '.agents/skills/hotfix/SKILL.md': skillText('hotfix') });
  origin.git('checkout', '-q', 'main');
  origin.commit({ '.agents/skills/newer/SKILL.md': skillText('newer') });
  const { skills } = await ask('inventory', { project: { ...place, base: 'release' } });
  expect(Object.fromEntries(skills.map((skill) => [skill.name, skill.repositorySkill]))).toEqual({
    hotfix: false,
    notes: true,
    newer: true,
  });
});

test("a repository's links cannot lead an install out of its worktree", async () => {
  const { machine, origin, place, preview, refusal, expectNothingLeft } = await linkedRunner();
  const lock = '{"version":1,"skills":{}}';
  const outside = machine.folder('outside', { 'lock.json': lock });
  const input = { project: place, previewId: (await preview()).id };
  origin.commit({ '.claude': link(outside.path) });
  expect((await refusal('install', input)).code).toBe('unsafe_path');
  origin.commit({ '.claude': null, 'skills-lock.json': link(outside.join('lock.json')) });
  expect(await refusal('install', input)).toMatchObject({ code: 'unsafe_path' });
  expect([readdirSync(outside.path), outside.read('lock.json')]).toEqual([['lock.json'], lock]);
  expectNothingLeft();
});

test('pull requests that conflict on the lock are made again, by a refresh or by asking again', async () => {
  const { origin, source, github, place, install, ask } = await linkedRunner();
  source.commit({ 'skills/sheets/SKILL.md': skillText('sheets'), 'skills/tables/SKILL.md': skillText('tables') });
  for (const skill of ['pdf', 'slides', 'sheets', 'tables']) await install({ project: place }, skill);
  origin.git('checkout', '-q', 'skills/tables');
  const own = origin.commit({ 'notes.md': 'Mine.\n' });
  github.merge(1);

  expect((await install({ project: place }, 'slides')).pullRequest.number).toBe(2);
  github.merge(2);
  await ask('inventory', { project: place });
  github.merge(3);
  expect(Object.keys(origin.readJson('skills-lock.json').skills)).toEqual(['pdf', 'sheets', 'slides']);
  await succeeds(origin.run('check', '--offline'));
  expect(origin.git('rev-parse', 'skills/tables')).toBe(own);
});

test('a skill that the command added shows its source and branch, and is updated as it stands', async () => {
  const { origin, source, github, place, ask } = await linkedRunner();
  source.git('checkout', '-q', '-b', 'next');
  const commit = source.commit({ 'skills/slides/next.md': 'One.\n' });
  await succeeds(origin.run('add', 'acme/skills#next@slides', '--as', 'deck', '-a', 'claude-code', 'codex', '-y'));
  origin.commit();
  const { provenance } = (await ask('inventory', { project: place })).skills.find(({ name }) => name === 'deck');
  expect(provenance).toMatchObject({ source: 'acme/skills', ref: 'next', skill: 'slides', commit });

  const newer = source.commit({ 'skills/slides/next.md': 'Two.\n' });
  source.git('checkout', '-q', 'main');
  const { id: previewId } = await ask('inspect', { source: 'acme/skills#next', skill: provenance.skill });
  expect(await ask('install', { previewId, project: place })).toMatchObject({ action: 'updated', name: 'deck' });
  github.merge(1);
  expect(origin.readJson('skills-lock.json').skills).toMatchObject({
    deck: { ref: 'next', commit: newer, mode: 'symlink' },
  });
  expect(origin.read('.claude/skills/deck/next.md')).toBe('Two.\n');
});

test("an install brings what the skill needs, as the preview showed, and carries the project's patch", async () => {
  const { origin, source, github, place, preview, refusal, ask, install } = await linkedRunner();
  source.commit({
    'skills/plan/SKILL.md': skillText('plan', {
      more: 'requires: [quiz]',
      body: 'Read [it](../../frame.md).\n\nEnd.\n',
    }),
    'skills/quiz/SKILL.md': skillText('quiz', { more: 'allowed-tools: Bash' }),
    'frame.md': 'Frame.\n',
  });
  const { id: previewId, dependencies } = await preview('plan');
  expect(dependencies).toMatchObject([{ name: 'quiz', report: { verdict: 'consent' } }]);
  expect(atob((await ask('previewFile', { previewId, path: '_source/frame.md' })).bytes)).toBe('Frame.\n');
  expect(await refusal('install', { previewId, project: place })).toMatchObject({ details: { need: 'accept' } });
  await ask('install', { previewId, project: place, accept: true });
  expect(github.pullRequests[0].body).toMatch(/`quiz`: consent[^]*frame\.md/);
  github.merge(1);
  expect(Object.keys(origin.readJson('skills-lock.json').skills)).toEqual(['plan', 'quiz']);

  const manifest = '.claude/skills/plan/SKILL.md';
  origin.write({ [manifest]: `${origin.read(manifest)}RULE\n` });
  await succeeds(origin.run('patch', 'plan', '-y'));
  origin.commit();
  expect((await install({ project: place }, 'plan')).action).toBe('unchanged');
  source.commit({ 'frame.md': 'Newer.\n' });
  await install({ project: place }, 'plan');
  github.merge(2);
  expect(origin.read(manifest) + origin.read('.claude/skills/plan/_source/frame.md')).toContain('RULE\nNewer.');
  await succeeds(origin.run('check', '--offline'));
});

test('a dependency is shared by two open installs, moves with an update, and is warned of at its removal', async () => {
  const { origin, source, github, place, install, ask } = await linkedRunner();
  const needing = (name) => ({ [`skills/${name}/SKILL.md`]: skillText(name, { more: 'requires: [base]' }) });
  source.commit({ ...needing('first'), ...needing('second'), 'skills/base/SKILL.md': skillText('base') });
  await install({ project: place }, 'first');
  source.commit({ 'README.md': 'Other work.\n' });
  await install({ project: place }, 'second');
  github.merge(1);
  await ask('inventory', { project: place });
  github.merge(2);
  const { skills } = await ask('inventory', { project: place });
  expect(skills.find(({ name }) => name === 'second').needs).toEqual(['base']);

  source.commit({ 'skills/base/more.md': 'More.\n' });
  await install({ project: place }, 'first');
  github.merge(3);
  expect(origin.has('.claude/skills/base/more.md')).toBe(true);
  await succeeds(origin.run('check', '--offline'));

  await ask('remove', { project: place, skill: 'base' });
  expect(github.pullRequests.at(-1).body).toContain('base is needed by first, second');
});

test('skills of one name are chosen by their paths, and one is no update of the other', async () => {
  const { source, github, place, install, refusal, preview } = await linkedRunner();
  const deploy = (body) => skillText('deploy', { body });
  source.commit({
    'skills/api/deploy/SKILL.md': deploy('The API.\n'),
    'skills/web/deploy/SKILL.md': deploy('The site.\n'),
  });
  expect(await refusal('inspect', { source: 'acme/skills', skill: 'deploy' })).toMatchObject({
    details: { skills: ['./skills/api/deploy', './skills/web/deploy'] },
  });
  await install({ project: place }, './skills/web/deploy');
  github.merge(1);
  const { id: previewId } = await preview('./skills/api/deploy');
  expect((await refusal('install', { previewId, project: place })).code).toBe('name_taken');
});
