import fc from 'fast-check';
import { expect, it } from 'vitest';
import { collate } from '../../src/sources/computed-hash.ts';
import { both, withAcme } from '../support/acme.ts';
import { runClaude, runCodex } from '../support/agents.ts';
import { link, skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';

const awkward = {
  'skills/pdf/_x.md': 'x',
  'skills/pdf/Z.md': 'z',
  'skills/pdf/é.md': 'e',
  'skills/pdf/metadata.json': '{}',
  'skills/pdf/.skillmoat.json': '{}',
  'skills/pdf/node_modules/a/index.js': '1;\n',
  'skills/pdf/again.md': link('Z.md'),
};

it("writes the skills CLI's own fields, and it restores from our lock", async () => {
  const { machine, project, entry } = withAcme(awkward);
  const theirs = machine.repository('theirs');
  await succeeds(theirs.peer('add', 'acme/skills', '-a', 'codex', '-y'));
  await succeeds(project.run('add', 'acme/skills', '-y'));
  for (const name of ['pdf', 'notes']) expect(entry(name)).toMatchObject(entry(name, theirs));

  project.write({ '.agents': null });
  await succeeds(project.peer('experimental_install'));
  expect(project.read('.agents/skills/notes/SKILL.md')).toBe(skillText('notes'));
});

it('reviews and pins a project that the skills CLI set up', async () => {
  const { project, acme, entry, statuses } = withAcme({ 'skills/pdf/metadata.json': '{}' });
  await succeeds(project.peer('add', 'acme/skills', ...both, '-y'));
  const copied = acme.git('rev-parse', 'HEAD');
  acme.commit({ 'skills/notes/new.md': 'new' });
  expect((await exits(1, project.run('check'))).stdout).toContain('unpinned');
  await exits(1, project.run('install', '--frozen', '-y'));
  await exits(3, project.run('install'));

  await succeeds(project.run('install', '-y'));
  expect([entry('notes').commit, project.has('.agents/skills/notes/new.md')]).toEqual([copied, false]);
  expect(entry('pdf')).toMatchObject({
    agents: ['claude-code', 'universal'],
    mode: 'symlink',
    digest: expect.any(String),
  });
  expect(await statuses()).toEqual({ notes: 'ok', pdf: 'ok' });
  expect((await exits(1, project.run('check'))).stdout).toContain('update available');
});

it("pins the skills CLI's copy to a commit far back, and leaves one that no commit holds", async () => {
  const { machine, project, acme, entry } = withAcme({ 'skills/gone/SKILL.md': skillText('gone'), ...awkward });
  const copied = acme.git('rev-parse', 'HEAD');
  await succeeds(project.peer('add', 'acme/skills', ...both, '-y'));
  for (let version = 0; version < 60; version++) acme.commit({ 'skills/pdf/Z.md': `version ${version}` });
  acme.commit({ 'skills/gone': null });
  project.write({ '.agents/skills/notes/mine.md': 'my work' });
  const [notes, unpinned] = [project.tree('.agents/skills/notes'), entry('notes')];

  expect((await exits(1, project.run('install', '-y'))).stdout).toMatch(/skipped +notes +no version in its source/);
  expect([entry('pdf').commit, entry('gone').commit, entry('notes')]).toEqual([copied, copied, unpinned]);
  expect([project.read('.agents/skills/pdf/Z.md'), project.tree('.agents/skills/notes')]).toEqual(['z', notes]);

  const [{ backups }] = (await succeeds(project.run('install', '-y', '--discard', '--json')))
    .json()
    .filter(({ name }) => name === 'notes');
  expect(machine.folder(backups[0]).tree()).toEqual(notes);
});

it("shares the user's lock with the skills CLI", async () => {
  const { project, home } = withAcme();
  await succeeds(project.peer('add', 'acme/skills', '-s', 'pdf', '-g', ...both, '-y'));
  const before = home.readJson('.agents/.skill-lock.json');
  await succeeds(project.run('add', 'acme/skills@notes', '-g', '-y'));
  expect(home.readJson('.agents/.skill-lock.json')).toMatchObject(before);
  expect(
    (await project.peer('list', '-g', '--json'))
      .json()
      .map(({ name, source }) => `${name} ${source}`)
      .sort(),
  ).toEqual(['notes acme/skills', 'pdf acme/skills']);
});

it('orders paths as localeCompare does in English', () => {
  const path = fc.string({
    unit: fc.oneof(fc.constantFrom(...'aAbB_-./'.split('')), fc.string({ minLength: 1, maxLength: 1 })),
    maxLength: 4,
  });
  fc.assert(
    fc.property(path, path, (a, b) => Math.sign(collate(a, b)) === Math.sign(a.localeCompare(b, 'en'))),
    { numRuns: 5000 },
  );
});

it('installs a skill that the real Claude Code and Codex load', async () => {
  const { machine, project } = withAcme({
    'skills/marked/skill.md': skillText('marked', { body: 'The pass phrase is lantern-42.' }),
  });
  await succeeds(project.run('add', 'acme/skills@marked', ...both, '-y'));
  expect((await runClaude(project, '/marked')).seen).toContain('lantern-42');
  expect((await runCodex(machine, project, '$marked')).seen).toContain('lantern-42');
});

it("replaces the skills CLI's link into node_modules with a pinned copy", async () => {
  const { project } = withAcme();
  project.write({
    'package.json': JSON.stringify({ dependencies: { kit: '1.0.0' } }),
    'node_modules/kit/package.json': JSON.stringify({ name: 'kit', version: '1.0.0' }),
    'node_modules/kit/skills/deploy/SKILL.md': skillText('deploy'),
  });
  await succeeds(project.peer('experimental_sync', '-a', 'codex', '-y'));
  await succeeds(project.run('sync', '-y'));
  expect(project.tree('.agents/skills')['deploy/SKILL.md']).toBe(skillText('deploy'));
  expect(project.read('node_modules/kit/skills/deploy/SKILL.md')).toBe(skillText('deploy'));
});

it('notes the release that a completed or patched skill needs where 0.1.0 quotes it, and the skills CLI still works', async () => {
  const pointing = (name) => ({
    [`skills/${name}/SKILL.md`]: skillText(name, { body: 'Read [the rules](../../rules.md).' }),
    'rules.md': 'Rules\n',
  });
  const { machine, project, entry, statuses } = withAcme(pointing('hosted'));
  const elsewhere = machine.repository('elsewhere.git', pointing('cloned'));
  machine.folder('project/kit', pointing('own'));
  for (const source of ['acme/skills', elsewhere.url, './kit']) await succeeds(project.run('add', source, '-y'));
  project.write({ '.agents/skills/pdf/house.md': 'A house rule\n' });
  await succeeds(project.run('patch', 'pdf', '-y'));

  const note = '(needs Skillmoat 0.2.0; upgrade if yours is older)';
  expect(['hosted', 'pdf', 'own', 'cloned', 'notes'].map((name) => entry(name))).toMatchObject([
    { source: `acme/skills ${note}`, sourceType: 'github' },
    { source: `acme/skills ${note}`, sourceType: 'github' },
    { source: `./kit ${note}`, sourceType: 'local' },
    { source: elsewhere.url, sourceType: `git ${note}` },
    { source: 'acme/skills', sourceType: 'github' },
  ]);
  expect((await project.run('list', '--json')).stdout).not.toContain(note);
  const [lock, before] = [project.read('skills-lock.json'), await statuses()];
  await succeeds(project.peer('update', '-y', '-p'));
  project.write({ '.agents': null });
  await succeeds(project.run('install', '--frozen'));
  expect([project.read('skills-lock.json'), await statuses()]).toEqual([lock, before]);

  project.write({ '.agents': null });
  await succeeds(project.peer('experimental_install'));
  expect(Object.keys(before).filter((name) => !project.has(`.agents/skills/${name}/SKILL.md`))).toEqual([]);
});

it('fetches a noted entry from its `source`, whatever its other fields name', async () => {
  const { project } = withAcme();
  const source = 'acme/skills (needs Skillmoat 0.2.0; upgrade if yours is older)';
  const write = (pdf) => project.write({ 'skills-lock.json': JSON.stringify({ version: 1, skills: { pdf } }) });
  write({ source, sourceType: 'github', sourceUrl: 'other/skills' });
  await succeeds(project.run('install', '-y'));
  write({ source: 'acme/skills', sourceType: 'github', wholePlugin: { source: 'other/skills', sourceType: 'github' } });
  expect((await exits(1, project.run('install', '-y'))).stderr).toContain('has an invalid "wholePlugin"');
});
