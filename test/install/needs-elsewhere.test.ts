import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { skillText } from '../support/files.ts';
import { scratch, succeeds } from '../support/scratch.ts';

const body =
  'Run a /quizzing session.\n\nGrade by [the rules](../../references/rules.md).\n\nRun `../../tools/mark.sh`.\n';
const kit = {
  'skills/study/SKILL.md': skillText('study', { body }),
  'skills/quizzing/SKILL.md': skillText('quizzing'),
  'skills/notes/SKILL.md': skillText('notes'),
  'references/rules.md': 'Be fair.\n',
  'tools/mark.sh': 'echo fine\n',
};
const lacks = ['needs the skill quizzing', 'needs ../../references/rules.md', 'needs ../../tools/mark.sh'];

const locked = (project) => project.readJson('skills-lock.json').skills;
const unmetIn = async (project) =>
  (await project.run('doctor', '--json'))
    .json()
    .problems.flatMap(({ code, message }) => (code === 'unmet-need' ? message : []))
    .join();

it('names what a link does not bring, in its review and in doctor', async () => {
  const machine = scratch();
  const { project } = machine;
  const source = machine.repository('kit', kit);
  const link = (name) => succeeds(project.run('add', source.join(`skills/${name}`), '--link', '-a', 'codex', '-y'));
  const [review, problems] = [(await link('study')).stderr.replace(/\s+/g, ' '), await unmetIn(project)];
  for (const text of [review, problems]) for (const lack of lacks) expect(text).toContain(lack);
  await link('quizzing');
  expect(await unmetIn(project)).not.toContain('quizzing');
});

it('has doctor name what --no-deps left out, and what an entry that records no needs lacks', async () => {
  const machine = scratch();
  const { project } = machine;
  machine.github('acme/kit', kit);
  const add = (...flags) => succeeds(project.run('add', 'acme/kit', '-s', 'study', '-a', 'codex', '-y', ...flags));
  await add('--no-deps');
  expect(await unmetIn(project)).toMatch(/^study: SKILL.md:\d+ needs the skill quizzing, which was left out$/);

  const { noDeps: _noDeps, brought: _brought, rewritten: _rewritten, sourceDigest, ...entry } = locked(project).study;
  project.write({
    'skills-lock.json': JSON.stringify({ version: 1, skills: { study: { ...entry, digest: sourceDigest } } }),
    '.agents/skills/study/SKILL.md': kit['skills/study/SKILL.md'],
    '.agents/skills/study/_source': null,
  });
  const problems = await unmetIn(project);
  for (const lack of lacks) expect(problems).toContain(lack);
  await add('--accept');
  expect(await unmetIn(project)).toBe('');
});

it('has use put what a skill needs beside it, and the HTML review list it', async () => {
  const machine = scratch();
  const { project } = machine;
  machine.github('acme/kit', {
    ...kit,
    'skills/notes/SKILL.md': skillText('notes', { body: 'Read [it](../../gone.md).' }),
  });
  const { folder, prompt } = (await succeeds(project.run('use', 'acme/kit@study', '--json'))).json();
  const [, rules] = /\[the rules\]\((.*?)\)/.exec(prompt);
  expect(readFileSync(join(folder, rules), 'utf8')).toBe('Be fair.\n');
  const quizzing = join(folder, '../quizzing/SKILL.md');
  expect([prompt.includes(quizzing), existsSync(quizzing), existsSync(join(folder, '../notes'))]).toEqual([
    true,
    true,
    false,
  ]);

  await succeeds(project.run('inspect', 'acme/kit', '--html', 'review.html'));
  expect(project.read('review.html')).toContain(
    '<h2>Needs</h2><dl><dt>needs skills</dt><dd>quizzing</dd><dt>brings</dt>',
  );
  expect(project.read('review.html')).toMatch(/notes will not work as its author meant:.*needs ..\/..\/gone.md/);
});

it.each([
  ['that a package ships', { dependencies: { kit: '1' } }, ['--include', 'kit#study']],
  ['that a skills field asks for', { skills: [{ source: 'acme/kit', skills: ['study'] }] }, []],
])('has sync bring, keep and restore what is needed by a skill %s', async (_, manifest, flags) => {
  const machine = scratch();
  const { project } = machine;
  machine.github('acme/kit', kit);
  project.write({ 'package.json': JSON.stringify(manifest), '.gitignore': 'node_modules\n' });
  project.folder('node_modules/kit').write({ ...kit, 'package.json': '{"name":"kit","version":"1.0.0"}' });
  const sync = (...more) => succeeds(project.run('sync', '-a', 'codex', '-y', ...flags, ...more));
  await sync();
  const first = locked(project);
  expect(Object.keys(first)).toEqual(['quizzing', 'study']);
  expect(first.study.needs).toEqual(['quizzing']);

  await sync();
  await succeeds(project.run('update', '-y'));
  expect(locked(project)).toEqual(first);
  project.write({ '.agents': null });
  machine.home.write({ '.cache': null });
  await succeeds(project.run('install'));
  expect(project.read('.agents/skills/study/_source/references/rules.md')).toBe('Be fair.\n');

  await sync('--exclude', '#quizzing', '--accept');
  expect(Object.keys(locked(project))).toEqual(['study']);
});

it('updates a named skill whose dependency has left the source, and no longer waits for that', async () => {
  const machine = scratch();
  const { project } = machine;
  const source = machine.github('acme/kit', kit);
  await succeeds(project.run('add', 'acme/kit', '-s', 'study', '-a', 'codex', '-y'));
  source.commit({ 'skills/quizzing': null, 'skills/study/SKILL.md': skillText('study', { body: 'Study alone.' }) });
  const { stdout, stderr } = await succeeds(project.run('update', 'study', '-y'));
  expect(stdout).toMatch(/^updated +study/);
  expect(stderr).toContain('skillmoat remove quizzing');
});

it("has doctor's advice bring a missing dependency to a renamed skill, at its tag", async () => {
  const machine = scratch();
  const { project } = machine;
  const source = machine.github('acme/kit', kit);
  source.git('tag', 'v1');
  source.commit({ 'skills/study/later.md': 'Later.\n' });
  await succeeds(project.run('add', 'acme/kit#v1', '-s', 'study', '--as', 'learn', '-a', 'claude-code', '-y'));
  const before = locked(project);
  await succeeds(project.run('remove', 'quizzing', '-y'));
  const { fix } = (await project.run('doctor', '--json')).json().problems.find(({ code }) => code === 'unmet-need');
  expect(fix).toMatch(/^skillmoat add 'acme\/kit#v1' --skill study --as learn/);
  await succeeds(project.run('add', 'acme/kit#v1', '--skill', 'study', '--as', 'learn', '-y'));
  expect(Object.keys(locked(project))).toEqual(Object.keys(before));
  expect(await unmetIn(project)).toBe('');
});

it('points the links of further reading at what is installed anyway, and brings no more for them', async () => {
  const machine = scratch();
  const { project } = machine;
  machine.github('acme/kit', {
    ...kit,
    'skills/study/SKILL.md': skillText('study', {
      body: 'Run a /quizzing session.\n\n## See also\n\n- [Maps](../maps/SKILL.md)\n- [Keys](../maps/keys.md)\n',
    }),
    'skills/maps/SKILL.md': skillText('maps'),
    'skills/maps/keys.md': '[Maps](SKILL.md), [quiz](../quizzing/SKILL.md) and [more](more.md).\n',
    'skills/maps/more.md': 'More.\n',
  });
  await succeeds(project.run('add', 'acme/kit', '-s', 'study', '-a', 'codex', '-y'));
  const maps = project.folder('.agents/skills/study/_source/skills/maps');
  expect(maps.read('keys.md')).toBe('[Maps](_SKILL.md), [quiz](../../../../quizzing/SKILL.md) and [more](more.md).\n');
  expect(maps.has('more.md')).toBe(false);
});
