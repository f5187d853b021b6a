import { lstatSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { link, skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';

function withSource() {
  const machine = scratch();
  const source = machine.folder('source', { 'notes/SKILL.md': skillText('notes', { body: 'First.\n' }) });
  const { home, project } = machine;
  const run = (...words) => succeeds(project.run(...words));
  return {
    home,
    project,
    run,
    add: (...flags) => run('add', source.path, '-y', ...flags),
    publishSecond: () => source.write({ 'notes/SKILL.md': skillText('notes', { body: 'Second.\n' }) }),
    listed: async () => (await run('list', '-g', '--json')).json().map(({ name, status }) => `${name} ${status}`),
    kinds: (...folders) =>
      folders.map((folder) => {
        const stats = lstatSync(home.join(folder, 'notes'), { throwIfNoEntry: false });
        return stats && (stats.isSymbolicLink() ? 'link' : 'copy');
      }),
    /** As on a machine that got the home folder, but none of Skillmoat's state. */
    forgetState: () => rmSync(home.join('.local/state/skillmoat'), { recursive: true }),
  };
}

const all = ['-g', '-a', 'gemini-cli', 'antigravity', 'kiro-cli'];
const folders = [
  '.agents/skills',
  '.gemini/skills',
  '.gemini/antigravity/skills',
  '.gemini/config/skills',
  '.kiro/skills',
];
const today = ['copy', undefined, undefined, 'link', 'copy'];

async function installedAsBefore() {
  const scene = withSource();
  await scene.add(...all);
  for (const folder of ['.gemini/config', '.kiro']) rmSync(scene.home.join(folder), { recursive: true });
  scene.home.write({
    '.gemini/skills/notes': link('../../.agents/skills/notes'),
    '.gemini/antigravity/skills/notes': link('../../../.agents/skills/notes'),
    '.kiro/skills/notes': link('../../.agents/skills/notes'),
  });
  return scene;
}

test('Gemini CLI gets a skill once, Antigravity in its config folder, and Kiro a copy', async () => {
  const { add, run, kinds, listed, home, publishSecond } = withSource();
  home.write({ '.gemini/skills/notes/SKILL.md': skillText('notes', { body: 'My own.\n' }) });
  await add(...all);
  expect(kinds(...folders)).toEqual(['copy', 'copy', undefined, 'link', 'copy']);
  expect(await listed()).toContain('notes ok');
  publishSecond();
  await run('update', '-g', '-y');
  expect(home.read('.kiro/skills/notes/SKILL.md')).toContain('Second.');
  await run('remove', 'notes', '-g', '-y');
  expect(kinds(...folders)).toEqual([undefined, 'copy', undefined, undefined, undefined]);
  expect(home.read('.gemini/skills/notes/SKILL.md')).toContain('My own.');
});

test('links in the former places are in order, and doctor moves them', async () => {
  const { run, project, kinds, listed } = await installedAsBefore();
  expect(await listed()).toEqual(['notes ok']);
  await run('check', '-g');
  const { skills, excluded } = (await run('catalog', '-a', 'kiro-cli', '--json')).json();
  expect([skills, excluded]).toMatchObject([[], [{ reason: 'its folder is a link' }]]);
  const { problems } = (await project.run('doctor', '--json')).json();
  expect(problems.filter(({ code }) => code === 'outdated-place')).toHaveLength(3);
  await project.run('doctor', '--fix');
  expect(kinds(...folders)).toEqual(today);
});

test('an update moves them too', async () => {
  const { run, kinds, home, publishSecond } = await installedAsBefore();
  publishSecond();
  await run('update', '-g', '-y');
  expect(kinds(...folders)).toEqual(today);
  expect(home.read('.gemini/config/skills/notes/SKILL.md')).toContain('Second.');
});

test('remove takes them away, even with no record of having made them', async () => {
  const { run, kinds, forgetState } = await installedAsBefore();
  forgetState();
  await run('remove', 'notes', '-g', '-y');
  expect(kinds(...folders).filter(Boolean)).toEqual([]);
});

test('an edit to a copy in a former place is seen, and is not lost', async () => {
  const { add, home, project, listed } = withSource();
  await add('-g', '-a', 'antigravity', '--copy');
  renameSync(home.join('.gemini/config'), home.join('.gemini/antigravity'));
  expect(await listed()).toEqual(['notes ok']);
  home.write({ '.gemini/antigravity/skills/notes/mine.md': 'Mine.' });
  expect(await listed()).toEqual(['notes modified']);
  await exits(1, project.run('remove', 'notes', '-g', '-y'));
  expect(home.has('.gemini/antigravity/skills/notes/mine.md')).toBe(true);
});
