import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../src/package.ts';
import { both, withAcme } from '../support/acme.ts';
import { skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';

it.each([
  ['this Node', process.execPath],
  ['Node 24', programs.node24],
])('takes a skill through its life on %s, in folders with spaces and other scripts', async (_name, node) => {
  const machine = scratch();
  const project = machine.repository("Мой проект/it's 100% #1");
  const source = machine.repository('技能 库', {
    'skills/résumé 帮手/SKILL.md': skillText('简历'),
    'skills/résumé 帮手/a b.md': 'a',
  });
  const env = { XDG_CACHE_HOME: `${machine.root}/ذاكرة "x"`, XDG_STATE_HOME: `${machine.root}/état $y` };
  const run = (...words) => succeeds(project.start(node, [programs.skillmoat, ...words], { env }).done);
  await run('add', source.url, ...both, '-y');
  source.commit({ 'skills/résumé 帮手/ñ.md': 'new' });
  project.write({ '.agents/skills/简历/a b.md': 'mine' });
  await run('update', '-y', '--merge');
  expect(project.tree('.claude/skills/简历')).toMatchObject({ 'a b.md': 'mine', 'ñ.md': 'new' });
  await run('install', '--discard');
  await run('check');
  await run('disable', '简历');
  expect((await run('list', '--json')).json()).toMatchObject([{ name: '简历', status: 'disabled' }]);
  await run('remove', '简历', '-y');
  expect(project.has('.agents/skills/简历')).toBe(false);
});

describe('a user who is not root', () => {
  /** Permissions do not hold root, so as root the command drops to `nobody`, with a copy of the build that it can read. */
  async function unprivileged() {
    skipWithout('userIds');
    const world = withAcme();
    const { machine, project } = world;
    const isRoot = process.getuid() === 0;
    const own = machine.folder('own', { 'drop.cjs': isRoot ? 'process.setgid(65534); process.setuid(65534);' : '' });
    for (const name of ['dist', 'package.json']) cpSync(packagePath(name), own.join(name), { recursive: true });
    const run = (...words) => {
      if (isRoot) execFileSync('chown', ['-hR', '65534:65534', machine.root]);
      return project.start(process.execPath, ['-r', own.join('drop.cjs'), own.join('dist/skillmoat.cjs'), ...words])
        .done;
    };
    const allow = (mode, path) => execFileSync('chmod', ['-R', mode, path]);
    onTestFinished(() => void allow('u+w', machine.root));
    await succeeds(run('add', 'acme/skills@pdf', ...both, '-y'));
    return { ...world, run, allow };
  }

  it.each(['__pycache__/a.pyc', '__pycache__', 'notes/secret.md', 'notes'])(
    'removes an edited skill whose %s cannot be read, keeps the edit and goes on working',
    async (unreadable) => {
      const { project, run } = await unprivileged();
      const skill = project.folder('.agents/skills/pdf');
      skill.write({ '__pycache__/a.pyc': 'x', 'notes/secret.md': 'x', 'mine.md': 'my work' });
      execFileSync('chmod', ['0', skill.join(unreadable)]);
      expect((await succeeds(run('list', '--json'))).json()).toMatchObject([{ status: 'modified' }]);
      expect((await exits(1, run('check', '--json'))).json()).toMatchObject([{ status: 'modified' }]);
      const [{ backups }] = (await succeeds(run('remove', 'pdf', '-y', '--discard', '--json'))).json();
      onTestFinished(() => void execFileSync('chmod', ['-R', 'u+rwX', backups[0]]));
      expect(project.read(`${backups[0]}/mine.md`)).toBe('my work');
      expect((await succeeds(run('list', '--json'))).json()).toEqual([]);
      await succeeds(run('add', 'acme/skills@pdf', '-y'));
    },
  );

  it('lists a skill whose own folder cannot be read as modified', async () => {
    const { project, run, allow } = await unprivileged();
    execFileSync('chmod', ['0', project.join('.agents/skills/pdf')]);
    onTestFinished(() => void allow('u+rwX', project.path));
    expect((await succeeds(run('list', '--json'))).json()).toMatchObject([{ status: 'modified' }]);
  });

  it('keeps an edit beside its place if the backups cannot be written', async () => {
    const { project, home, run, allow } = await unprivileged();
    project.write({ '.agents/skills/pdf/mine.md': 'my work' });
    allow('a-w', home.folder('.local/state/skillmoat/backups').path);
    const [{ backups }] = (await succeeds(run('remove', 'pdf', '-y', '--discard', '--json'))).json();
    expect(project.read(`${backups[0]}/mine.md`)).toBe('my work');
    expect((await succeeds(run('list', '--json'))).json()).toEqual([]);
  });

  it('can read with a read-only project or state, and is told which one stops a change', async () => {
    const { project, home, run, allow } = await unprivileged();
    for (const folder of [project.path, home.join('.local/state')]) {
      const before = project.tree();
      allow('a-w', folder);
      await succeeds(run('list'));
      await succeeds(run('check'));
      const { stderr } = await exits(1, run('add', 'acme/skills@notes', '-y'));
      expect(stderr).toMatch(new RegExp(`${folder}.*\nhint: make that path`));
      expect(project.tree()).toEqual(before);
      await succeeds(run('list'));
      allow('u+w', folder);
    }
    await succeeds(run('add', 'acme/skills@notes', '-y'));
  });

  it('does without a read-only cache', async () => {
    const { machine, project, home, acme, run, allow } = await unprivileged();
    allow('a-w', home.join('.cache'));
    machine.home.git('config', '--global', 'safe.directory', '*');
    acme.commit({ 'skills/pdf/new.md': 'new' });
    expect((await succeeds(run('update', '-y'))).stderr).toContain('cannot be written');
    expect([project.has('.agents/skills/pdf/new.md'), machine.folder('tmp').tree()]).toEqual([true, {}]);
  });

  it('is not held up by an old copy that cannot be deleted', async () => {
    skipWithout('fileModes');
    const { project, run } = await unprivileged();
    chmodSync(project.join('.agents/skills/pdf/scripts'), 0o555);
    expect((await succeeds(run('remove', 'pdf', '-y'))).stderr).toContain('could not be deleted');
    expect((await succeeds(run('list', '--json'))).json()).toEqual([]);
  });
});
