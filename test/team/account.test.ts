import { expect, test } from 'vitest';
import { executable, link, skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';
import { sharedTeam, teammate } from './teammate.ts';

const team = sharedTeam();

test('a skill is pushed, listed, pulled at any version and deleted', async () => {
  const { project } = await teammate(team);
  const first = { 'SKILL.md': skillText('notes'), 'scripts/go.sh': executable('#!/bin/sh\necho one\n') };
  project.folder('notes').write({ ...first, 'private.txt': 'mine' });
  project.write({ '.gitignore': 'private.txt\n' });
  const push = async () => (await succeeds(project.run('account', 'push', 'notes'))).stdout;
  expect(await push()).toBe('Pushed notes as version 1\n');
  expect(await push()).toBe('notes is unchanged at version 1\n');
  project.write({ 'notes/more.md': 'More.\n' });
  await push();
  expect((await succeeds(project.run('account', 'list'))).stdout).toMatch(/^notes +v2 .* 3 files/);
  expect((await project.run('account', 'list', 'notes', '--json')).json().map(({ version }) => version)).toEqual([
    2, 1,
  ]);

  await succeeds(project.run('account', 'pull', 'notes', 'old/notes', '--version', '1'));
  expect(project.tree('old/notes')).toEqual(first);
  await succeeds(project.folder('empty').run('account', 'pull', 'notes', '.', '--version', '1'));
  expect(project.tree('empty')).toEqual(first);
  expect((await exits(1, project.run('account', 'pull', 'notes'))).stderr).toContain('is there already');
  expect(project.read('notes/private.txt')).toBe('mine');

  await exits(2, project.run('account', 'delete', 'notes'));
  await succeeds(project.run('account', 'delete', 'notes', '-y'));
  expect((await project.run('account', 'list', '--json')).json()).toEqual([]);
  await exits(1, project.run('account', 'pull', 'notes', 'again'));
});

test.each([
  ['another name', { 'SKILL.md': skillText('other') }, 1, 'but the skill is notes'],
  ['no description', { 'SKILL.md': '---\nname: notes\n---\nText\n' }, 1, 'description'],
  ['a file over 5 MB', { 'big.bin': Buffer.alloc(5 * 1024 ** 2 + 1) }, 3, 'over the limit of 5 MB'],
  ['a secret', { 'key.txt': `ghp_${'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'}\n` }, 3, 'holds a secret'],
])('push refuses a skill with %s', async (_, files, code, message) => {
  const { project, api } = await teammate(team);
  project.folder('notes').write({ 'SKILL.md': skillText('notes'), ...files });
  expect((await exits(code, project.run('account', 'push', 'notes'))).stderr).toContain(message);
  expect((await api.listAccountSkills()).items).toEqual([]);
});

test('sync imports from all five folders after a preview, and skips or reports the rest', async () => {
  const { project, home, api, store } = await teammate(team);
  await store('provided');
  await succeeds(home.run('provision', '-y'));
  await store('same');
  await store('edited');
  project.write({
    '.agents/skills/one/SKILL.md': skillText('one', { more: 'argument-hint: FILE\ncustom: field' }),
    '.claude/skills/one': link('../../.agents/skills/one'),
    '.claude/skills/two/SKILL.md': skillText('two'),
    '.claude/skills/broken/SKILL.md': 'No frontmatter.\n',
  });
  home.write({
    '.agents/skills/same/SKILL.md': skillText('same'),
    '.claude/skills/edited/SKILL.md': skillText('edited', { body: 'New.\n' }),
    '.claude/skills/two/SKILL.md': skillText('two', { body: 'Another.\n' }),
    '.codex/skills/three/SKILL.md': skillText('three'),
    '.codex/skills/.system/own/SKILL.md': skillText('own'),
  });
  const sync = async (...flags) =>
    (await succeeds(project.run('account', 'sync', '--json', ...flags)))
      .json()
      .map(({ name, status }) => `${name} ${status}`);
  const preview = await sync('--dry-run');
  expect(preview).toEqual([
    'one new',
    'broken invalid',
    'two new',
    'provided provisioned',
    'same unchanged',
    'edited changed',
    'two duplicate',
    'three new',
  ]);
  expect((await exits(2, project.run('account', 'sync'))).stderr).toMatch(/new +three[^]*pass -y to upload 4 skills/);
  expect((await api.listAccountSkills()).items).toHaveLength(3);

  expect(await sync('-y')).toEqual(preview);
  expect((await api.listAccountSkills()).items.map(({ name, version }) => `${name}@${version}`)).toEqual(
    'edited@2 one@1 provided@1 same@1 three@1 two@1'.split(' '),
  );
  expect((await sync()).filter((line) => / (new|changed)$/.test(line))).toEqual([]);
});

test('an old copy never replaces what another machine has uploaded or deleted', async () => {
  const { project, home, api, store } = await teammate(team);
  const skill = project.folder('.claude/skills/notes');
  skill.write({ 'SKILL.md': skillText('notes') });
  const sync = async (code = 0) => (await exits(code, project.run('account', 'sync', '-y', '--json'))).json()[0].status;
  const newest = async () => (await api.listAccountSkills()).items[0]?.version;
  expect(await sync()).toBe('new');
  await store('notes', { 'two.md': 'From the desktop.\n' });
  expect([await sync(), await newest()]).toEqual(['behind', 2]);

  skill.write({ 'mine.md': 'From the laptop.\n' });
  expect(await sync(1)).toBe('conflict');
  expect((await exits(1, skill.run('account', 'push'))).stderr).toContain('--replace');
  home.write({ '.local/state/skillmoat/account-bases': null });
  expect([await sync(1), await newest()]).toEqual(['conflict', 2]);
  await succeeds(skill.run('account', 'push', '--replace'));
  skill.write({ 'mine.md': 'Again.\n' });
  expect([await sync(), await newest()]).toEqual(['changed', 4]);

  const late = api.pushAccountSkill({ params: { name: 'notes' }, query: { after: 3 }, body: skillText('notes') });
  await expect(late).rejects.toMatchObject({ status: 409, code: 'stale' });
  await api.deleteAccountSkill({ params: { name: 'notes' } });
  expect([await sync(), await newest()]).toEqual(['behind', undefined]);
});

test('push and sync say how to make room in a full account', async () => {
  const { project, api, store } = await teammate(team);
  await store('huge');
  const { id } = await api.getMe();
  await team.withStore(({ db }) =>
    db
      .updateTable('accountSkills')
      .set({ storedBytes: 1000 * 1024 ** 2 })
      .where('userId', '=', id)
      .execute(),
  );
  project.write({ '.claude/skills/more/SKILL.md': skillText('more') });
  for (const words of [
    ['push', '.claude/skills/more'],
    ['sync', '-y'],
  ]) {
    const { stdout, stderr } = await exits(1, project.run('account', ...words));
    expect(stdout + stderr).toMatch(/your account is full[^]*account delete NAME.*huge \(1000 MB\)/);
  }
});

test('on a terminal, sync asks before it uploads', async () => {
  const { machine, project, api } = await teammate(team);
  project.write({ '.claude/skills/asked/SKILL.md': skillText('asked') });
  const terminal = openTerminal(machine, project, ['account', 'sync']);
  await terminal.shows('Upload 1 skill?');
  expect((await api.listAccountSkills()).items).toEqual([]);
  terminal.press('Enter');
  await terminal.shows(/Uploaded 1 skill[^]*exit 0/);
});
