import { expect, test } from 'vitest';
import { link, skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { below, installed } from './hosts.ts';

const ships = (name, options = {}, folder = 'skills') => ({ [`${folder}/${name}/SKILL.md`]: skillText(name, options) });
const dependsOn = (names, more = {}) => ({
  'package.json': JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, '*'])), ...more }),
});

function setUp(files) {
  const machine = scratch();
  const { project } = machine;
  project.write(files);
  const sync = (...flags) => project.run('sync', '-y', '-a', 'codex', ...flags);
  const locked = () => project.readJson('skills-lock.json').skills;
  /** Syncs, and gives each locked skill as `name<source`. */
  const synced = async (...flags) => {
    await succeeds(sync(...flags));
    return Object.entries(locked()).map(([name, entry]) => `${name}<${entry['source']}`);
  };
  return { machine, project, sync, locked, synced };
}

test('it copies the skills of direct dependencies, so a new version of a package changes nothing unreviewed', async () => {
  const { project, sync, synced } = setUp({
    ...dependsOn(['whole', 'plain'], { devDependencies: { '@acme/kit': '*' } }),
    ...installed('whole', { 'SKILL.md': skillText('whole'), 'node_modules/inner/index.js': '' }),
    ...installed('plain', ships('fixture', {}, 'test')),
    ...installed('@acme/kit', { ...ships('a'), ...ships('b', {}, 'dist/skills') }),
    ...installed('indirect', ships('c')),
  });
  await succeeds(sync('--dry-run'));
  expect(project.has('.agents')).toBe(false);
  expect(await synced()).toEqual(['a<@acme/kit', 'b<@acme/kit', 'whole<whole']);
  expect(Object.keys(project.tree('.agents/skills/whole'))).toEqual(['SKILL.md', 'package.json']);

  project.write(installed('@acme/kit', ships('a', { more: 'allowed-tools: WebFetch' })));
  expect((await exits(3, sync())).stderr).toContain("--exclude '@acme/kit#a'");
  expect(project.read('.agents/skills/a/SKILL.md')).toBe(skillText('a'));
  await succeeds(sync('--accept'));
  expect(project.read('.agents/skills/a/SKILL.md')).toContain('WebFetch');
});

test('filters choose packages and skills', async () => {
  const { synced } = setUp({
    ...dependsOn(['@acme/kit', 'other']),
    ...installed('@acme/kit', { ...ships('a'), ...ships('beta') }),
    ...installed('other', ships('c')),
  });
  expect(await synced('--include', '@acme/*', '--exclude', '**#be*')).toEqual(['a<@acme/kit']);
  expect(await synced('--include', '{other,none}', '@acme/kit#beta')).toEqual(['beta<@acme/kit', 'c<other']);
});

test('it removes only unedited skills of packages that the project has dropped', async () => {
  const { machine, project, sync, synced } = setUp({
    ...dependsOn(['one', 'two']),
    ...installed('one', { ...ships('a'), ...ships('edited'), ...ships('added') }),
    ...installed('two', ships('b')),
  });
  machine.github('acme/skills', ships('added', { body: 'Mine' }));
  await succeeds(project.run('add', 'acme/skills', '-y', '-a', 'codex'));
  const all = ['a<one', 'added<acme/skills', 'b<two', 'edited<one'];
  expect(await synced()).toEqual(all);

  project.write({ ...dependsOn(['two']), node_modules: null, '.agents/skills/edited/notes.md': 'mine' });
  expect(await synced('--no-cleanup')).toEqual(all);
  const { stdout, stderr } = await sync();
  expect(stdout + stderr).toMatch(/has local edits/);
  expect(stderr).toContain('b is kept');
  expect(Object.keys(project.readJson('skills-lock.json').skills)).toEqual(['added', 'b', 'edited']);
  expect([project.has('.agents/skills/a'), project.read('.agents/skills/edited/notes.md')]).toEqual([false, 'mine']);
});

test('of two skills with one name the nearer wins, a tie is left out, and a skill may change package', async () => {
  const { project, sync, synced } = setUp({
    ...dependsOn(['one', 'two']),
    ...installed('one', { ...ships('a', { body: '1' }), ...ships('tied', { body: '1' }) }, { skills: ['npm:far'] }),
    ...installed('two', ships('tied', { body: '2' })),
    ...installed('far', { ...ships('a', { body: 'far' }), ...ships('b') }),
  });
  expect((await succeeds(sync())).stderr).toContain("choose with --exclude 'two#tied'");
  expect(await synced('--exclude', 'two#tied')).toEqual(['a<one', 'b<far', 'tied<one']);
  expect(await synced('--exclude', 'one#tied')).toEqual(['a<one', 'b<far', 'tied<two']);
  expect(project.read('.agents/skills/tied/SKILL.md')).toMatch(/2$/);
});

test("--recursive reaches the workspaces' packages, and install finds them again", async () => {
  const { project, synced, locked } = setUp({
    ...dependsOn([], { workspaces: ['./apps/*/', '!apps/old'] }),
    'pnpm-workspace.yaml': 'packages:\n  - libs/**\n',
    ...below('apps/web', { ...dependsOn(['kit']), 'node_modules/kit': link('../../../store/node_modules/kit') }),
    ...below('store', installed('kit', ships('a'), { skills: [{ source: 'npm:extra', skills: ['b'] }] })),
    ...below('store', installed('extra', { ...ships('b'), ...ships('unasked') })),
    ...below('apps/old', { ...dependsOn(['old']), ...installed('old', ships('old')) }),
    ...below('libs/deep/core', { ...dependsOn(['core']), ...installed('core', ships('c')) }),
  });
  expect((await succeeds(project.run('sync', '-y'))).stdout).toContain('supply no skills');
  expect(await synced('-r')).toEqual(['a<kit', 'b<extra', 'c<core']);
  expect(locked().b).toMatchObject({ via: 'kit', version: '1.0.0', skillPath: 'skills/b/SKILL.md' });
  project.write({ '.agents': null, '../home/.cache': null });
  await succeeds(project.run('install'));
  expect(project.has('.agents/skills/b/SKILL.md')).toBe(true);
});

test('a git source in a `skills` field is pinned, and stays at its commit until an update', async () => {
  const { machine, project, synced, locked } = setUp(dependsOn([], { skills: ['acme/skills@a'] }));
  const repository = machine.github('acme/skills', { ...ships('a'), ...ships('b') });
  await succeeds(project.run('sync', '-y', '--no-remote'));
  expect(project.has('.agents')).toBe(false);
  expect(await synced()).toEqual(['a<acme/skills']);
  const { a } = locked();
  expect(a).toMatchObject({ via: '.', commit: repository.git('rev-parse', 'HEAD') });

  repository.commit(ships('a', { body: 'Newer' }));
  project.write(dependsOn([], { skills: [{ source: 'acme/skills', skills: ['a', 'b'] }] }));
  expect(await synced()).toEqual(['a<acme/skills', 'b<acme/skills']);
  expect(locked().a).toEqual(a);

  project.write(dependsOn([]));
  expect(await synced('--no-remote')).toHaveLength(2);
  expect(await synced()).toEqual([]);
});

test("a mistake in the project's `skills` field is an error, and in a dependency's a warning", async () => {
  const { project, sync } = setUp({
    ...dependsOn(['kit']),
    ...installed('kit', ships('a'), { skills: ['../..', 'npm:../..'] }),
  });
  expect((await succeeds(sync())).stderr).toMatch(/neither npm:PACKAGE nor a git source[^]*not installed/);
  project.write(dependsOn(['kit'], { skills: [{ source: 'acme/skills#v1', ref: 'v2' }] }));
  expect((await exits(1, sync())).stderr).toContain('two refs');
});
