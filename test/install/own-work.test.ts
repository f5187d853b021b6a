import { expect, it } from 'vitest';
import { both, withAcme } from '../support/acme.ts';
import { link, skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';

it.each([
  ['skills/mine', ['add', '.', '--all']],
  ['.claude/skills/mine', ['add', './.claude/skills/mine', ...both, '--copy', '-y']],
  ['.agents/skills/mine', ['add', './.agents/skills', ...both, '--copy', '-y']],
])('leaves %s to its author when it is both source and target', async (folder, words) => {
  const { project, statuses } = withAcme();
  project.write({ [`${folder}/SKILL.md`]: skillText('mine') });
  await succeeds(project.run(...words));
  project.write({ [`${folder}/more.md`]: 'more' });
  await succeeds(project.run('update', '-y'));
  expect(await statuses()).toEqual({ mine: 'ok' });
  expect(project.read('.agents/skills/mine/more.md')).toBe('more');

  const lock = project.read('skills-lock.json');
  expect((await succeeds(project.run('remove', 'mine', '-y'))).stderr).toContain(`${folder} is kept`);
  project.write({ 'skills-lock.json': lock });
  await succeeds(project.run('install'));
  project.write({ 'skills-lock.json': '{"version": 1, "skills": {}}' });
  await succeeds(project.run('install'));
  expect(project.tree(folder)).toEqual({ 'SKILL.md': skillText('mine'), 'more.md': 'more' });
});

it('does not install a skill inside its own source', async () => {
  const { project } = withAcme();
  project.write({ 'SKILL.md': skillText('whole') });
  expect((await exits(1, project.run('add', '.', '-y'))).stderr).toContain('inside its own source');
  expect(Object.keys(project.tree())).toEqual(['SKILL.md']);
  await succeeds(project.run('add', '.', '-g', '-y'));
});

it('holds back only the skill that would lie inside its own source', async () => {
  const { project } = withAcme();
  project.write({ 'SKILL.md': skillText('whole'), 'skills/part/SKILL.md': skillText('part') });
  const outcomes = (await exits(3, project.run('add', '.', '--full-depth', '--copy', '-y', '--json'))).json();
  expect(outcomes).toMatchObject([
    { name: 'part', status: 'installed' },
    { name: 'whole', heldBack: { code: 'inside_source' } },
  ]);
});

it('keeps a skill whose key in the lock changed only in spelling', async () => {
  const { project, entry, statuses } = withAcme();
  await succeeds(project.run('add', 'acme/skills@pdf', '-y'));
  project.write({ 'skills-lock.json': JSON.stringify({ version: 1, skills: { PDF: entry('pdf') } }) });
  await succeeds(project.run('install'));
  expect(await statuses()).toEqual({ PDF: 'ok' });
});

it('removes from an agent only the skills that it has', async () => {
  const { project } = withAcme();
  await succeeds(project.run('add', 'acme/skills@pdf', ...both, '-y'));
  await succeeds(project.run('add', 'acme/skills@notes', '-a', 'roo', '-y'));
  expect((await succeeds(project.run('remove', '--all', '-a', 'codex', '--json'))).json()).toMatchObject([
    { name: 'pdf' },
  ]);
});

it("takes one agent's link away from an edited skill and keeps the edit", async () => {
  const { project, statuses } = withAcme();
  await succeeds(project.run('add', 'acme/skills@pdf', ...both, '-y'));
  project.write({ '.agents/skills/pdf/mine.md': 'my work' });
  await succeeds(project.run('remove', 'pdf', '-a', 'claude-code', '-y'));
  expect([project.has('.claude/skills/pdf'), project.read('.agents/skills/pdf/mine.md')]).toEqual([false, 'my work']);
  expect(await statuses()).toEqual({ pdf: 'modified' });
});

it('lists the skills beside folders that no agent could read', async () => {
  const { project, statuses } = withAcme();
  project
    .folder('.claude/skills')
    .write({ loop: link('loop'), 'odd/SKILL.md/a': 'a', 'mine/SKILL.md': skillText('mine') });
  expect(await statuses()).toEqual({ mine: 'unmanaged' });
});

it("follows a repository's link out of the project neither from a submodule nor when git will not say", async () => {
  const { machine, project } = withAcme();
  const outside = machine.folder('outside');
  machine.repository('project/.claude', { skills: link(outside.path) });
  const words = ['add', 'acme/skills@pdf', '-a', 'claude-code', '-y'];
  await exits(3, project.run(...words));
  project.write({ '.claude/.git/index': 'damaged' });
  await exits(3, project.run(...words));
  expect(outside.tree()).toEqual({});
});
