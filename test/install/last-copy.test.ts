import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { both, withAcme } from '../support/acme.ts';
import { skillText } from '../support/files.ts';
import { succeeds } from '../support/scratch.ts';

const backupIn = ({ stdout }) => /kept in (.*)/.exec(stdout)?.[1];

it('keeps a skill that left the lock: doctor leaves it, and install names its backup', async () => {
  const { project, acme } = withAcme();
  await succeeds(project.run('add', 'acme/skills@notes', ...both, '-y'));
  const otherBranch = project.read('skills-lock.json');
  await succeeds(project.run('add', 'acme/skills@pdf', ...both, '-y'));
  project.write({ 'skills-lock.json': otherBranch, '.agents/skills/notes': null });
  await project.run('doctor', '--fix');
  expect([project.has('.agents/skills/notes'), project.has('.claude/skills/pdf')]).toEqual([true, true]);
  expect(project.tree(backupIn(await succeeds(project.run('install'))))).toEqual(acme.tree('skills/pdf'));
  expect(project.has('.agents/skills/pdf')).toBe(false);
});

it('removes or replaces without a backup only what it can get again', async () => {
  const { machine, project, home } = withAcme();
  const folder = machine.folder('mine', { 'SKILL.md': skillText('mine') });
  const add = () => succeeds(project.run('add', folder.path, '-y'));
  const remove = async (name) => backupIn(await succeeds(project.run('remove', name, '-y')));
  await succeeds(project.run('add', 'acme/skills', '-y'));
  await add();
  expect([await remove('pdf'), await remove('mine')]).toEqual([undefined, undefined]);

  await add();
  home.write({ '.cache': null });
  folder.write({ 'more.md': 'more' });
  expect(project.tree(backupIn(await add()))).toEqual({ 'SKILL.md': skillText('mine') });
  for (const gone of [folder.path, `${machine.root}/github`]) rmSync(gone, { recursive: true });
  expect(project.read(`${await remove('mine')}/more.md`)).toBe('more');
  expect(project.read(`${await remove('notes')}/SKILL.md`)).toBe(skillText('notes'));
});

it("leaves a skill's own repository in place through a merge", async () => {
  const { machine, project, acme } = withAcme();
  await succeeds(project.run('add', 'acme/skills@pdf', ...both, '-y'));
  const own = machine.repository('project/.agents/skills/pdf', { 'mine.md': 'my work' });
  const commit = own.git('rev-parse', 'HEAD');
  acme.commit({ 'skills/pdf/new.md': 'new' });
  await succeeds(project.run('update', '--merge', '-y'));
  expect([own.git('rev-parse', 'HEAD'), own.git('status', '--short')]).toEqual([commit, '?? new.md']);
});

it('takes the disable switch away with the skill', async () => {
  const { machine, project, home, statuses } = withAcme();
  await succeeds(project.run('add', 'acme/skills', ...both, '-y'));
  await succeeds(project.run('disable', 'pdf', 'notes'));
  await succeeds(project.run('remove', 'pdf', '-y'));
  const other = machine.folder('other', { 'SKILL.md': skillText('pdf') });
  await succeeds(project.run('add', other.path, ...both, '-y'));
  expect(await statuses()).toEqual({ notes: 'disabled', pdf: 'ok' });

  home.write({ '.claude/settings.json': '{"skillOverrides": {"pdf": "off"}}' });
  await succeeds(project.run('remove', 'pdf', '-y'));
  expect(project.readJson('.claude/settings.local.json').skillOverrides).toEqual({ notes: 'off' });
  expect((await succeeds(project.run('add', other.path, ...both, '-y'))).stderr).toContain('skillmoat enable pdf');
});

it('prunes only the cache when every XDG variable names one folder', async () => {
  const { machine, project } = withAcme();
  const all = machine.folder('xdg');
  const env = Object.fromEntries(['CACHE', 'STATE', 'DATA', 'CONFIG'].map((kind) => [`XDG_${kind}_HOME`, all.path]));
  await succeeds(project.runWith({ env }, 'add', 'acme/skills', '-y'));
  const own = all.folder('skillmoat');
  own.write({ 'server/keys.json': '{}', 'backups/1/pdf/mine.md': 'my work' });
  const lasting = () => Object.keys(own.tree()).filter((path) => !/^(git|reports|compiled|unpacked)\//.test(path));
  const before = lasting();
  await succeeds(project.runWith({ env }, 'cache', 'prune', '--older-than', '0'));
  expect(Object.keys(own.tree())).toEqual(before);
});
