import { expect, it } from 'vitest';
import { createContext } from '../../src/settings/context.ts';
import { conversation } from '../guard/guarded.ts';
import { both, withAcme } from '../support/acme.ts';
import { link, skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';

const edited = skillText('mine', { body: 'Edited.\n' });

it('reports a stale copy of a folder, and links it only once it has left the lock', async () => {
  const { project, statuses } = withAcme();
  project.write({ 'skills/mine/SKILL.md': skillText('mine') });
  await succeeds(project.run('add', './skills/mine', ...both, '-y'));
  project.write({ 'skills/mine/SKILL.md': edited });
  for (const flags of [[], ['--offline']])
    expect((await exits(1, project.run('check', ...flags))).stdout).toContain('stale');

  const add = (...flags) => project.run('add', './skills/mine', ...both, '-y', ...flags);
  expect((await exits(1, add('--link'))).stderr).toContain('a link would unpin it');
  await succeeds(project.run('remove', 'mine', '-y'));
  await succeeds(add('--link'));
  expect(project.tree('.claude/skills')).toEqual({ mine: link('../../skills/mine') });
  expect(project.readJson('skills-lock.json').skills).toEqual({});
  await succeeds(project.run('install'));
  expect(await statuses()).toEqual({ mine: 'linked' });

  await succeeds(add());
  project.write({ 'skills/mine/more.md': 'More.\n' });
  expect(project.tree('.claude/skills/mine/')).toEqual({ 'SKILL.md': edited });
});

it('keeps the agents of a linked skill when it is pinned for one more', async () => {
  const { project, entry } = withAcme();
  project.write({ 'skills/mine/SKILL.md': skillText('mine') });
  await succeeds(project.run('add', './skills/mine', '--link', '-a', 'claude-code', '-y'));
  await succeeds(project.run('add', './skills/mine', '-a', 'codex', '-y'));
  expect([entry('mine').agents, project.has('.claude/skills/mine/SKILL.md')]).toEqual([
    expect.arrayContaining(['claude-code', 'codex']),
    true,
  ]);
});

it("adopts the user's own skills as links, which stay theirs to edit and count as unpinned", async () => {
  const { machine, project, home } = withAcme();
  home.write({ '.claude/skills/mine/SKILL.md': skillText('mine') });
  await succeeds(project.run('add', '~/.claude/skills', '-g', ...both, '-y'));
  home.write({ '.claude/skills/mine/SKILL.md': edited });
  const activate = () => conversation({ context: createContext({ cwd: project.path, env: machine.env }) }).say('/mine');
  const listed = async () => (await project.run('list', '-g', '--json')).json().map(({ status }) => status);
  expect([home.read('.agents/skills/mine/SKILL.md'), await listed()]).toEqual([edited, ['linked']]);
  expect(String(await activate())).not.toMatch(/changed|refused/);

  project.write({ 'skillmoat.json': JSON.stringify({ requirePins: true }), 'other/SKILL.md': skillText('other') });
  expect(await activate()).toContain('a linked skill is not pinned');
  await exits(3, project.run('add', './other', '--link', '-y'));
  project.write({ 'skillmoat.json': null });

  await succeeds(project.run('remove', 'mine', '-g', '-y'));
  expect([home.has('.agents/skills/mine'), await listed()]).toEqual([false, ['unmanaged']]);
  expect(home.read('.claude/skills/mine/SKILL.md')).toBe(edited);
});

it("links no remote source, nothing unapproved, and over nobody's work", async () => {
  const { machine, project, statuses } = withAcme();
  const { path } = machine.folder('elsewhere', {
    'mine/SKILL.md': skillText('mine'),
    'shell/SKILL.md': skillText('shell', { more: 'allowed-tools: Bash' }),
  });
  project.write({ '.agents/skills/mine/SKILL.md': edited });
  await exits(2, project.run('add', 'acme/skills@pdf', '--link', '-y'));
  await exits(2, project.run('add', path, '--link', '--copy', '-y'));
  await exits(3, project.run('add', `${path}/shell`, '--link', '-y'));
  expect((await exits(1, project.run('add', `${path}/mine`, '--link', '-y'))).stderr).toContain('--discard');
  const [{ backups }] = (
    await succeeds(project.run('add', `${path}/mine`, '--link', '-y', '--discard', '--json'))
  ).json();
  expect(project.read(`${backups[0]}/SKILL.md`)).toBe(edited);

  machine.folder('elsewhere').write({ mine: null });
  expect(await statuses()).toEqual({ mine: 'missing' });
  await succeeds(project.run('remove', 'mine', '-y'));
  expect(await statuses()).toEqual({});
});

it('says that a link is in no lock, where a command needs one', async () => {
  const { project } = withAcme();
  project.write({ 'drafts/notes/SKILL.md': skillText('notes') });
  await succeeds(project.run('add', './drafts/notes', '--link', '-a', 'codex', '-y'));
  for (const command of ['patch', 'update'])
    expect((await exits(1, project.run(command, 'notes', '-y'))).stderr).toContain('notes is a link to');
});
