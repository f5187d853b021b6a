import { expect, it } from 'vitest';
import { withAcme } from '../support/acme.ts';
import { skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';

it('starts a lock in a package, which the root names and reaches with --recursive', async () => {
  const { project, acme, entry } = withAcme();
  const api = project.folder('packages/api');
  await succeeds(project.run('add', 'acme/skills@notes', '-y'));
  await succeeds(api.run('add', 'acme/skills@pdf', '--here', '-y'));
  expect([entry('pdf'), entry('pdf', api).source]).toEqual([undefined, 'acme/skills']);
  const broken = 'not a lock';
  project.write({ '.gitignore': 'out\n', 'out/skills-lock.json': broken, 'node_modules/a/skills-lock.json': broken });

  api.write({ '.agents/skills/pdf/SKILL.md': skillText('pdf', { more: 'allowed-tools: Bash' }) });
  for (const command of ['list', 'check', 'install', 'update', 'scan'])
    expect((await succeeds(project.run(command))).stderr).toMatch(/left out: packages\/api; pass --recursive/);
  expect((await exits(1, project.run('check', '-r'))).stdout).toMatch(/In packages\/api\npdf\n +modified .*SKILL\.md/);
  expect((await project.run('list', '--recursive', '--json')).json()).toMatchObject([
    { name: 'notes', status: 'ok', project: project.path },
    { name: 'pdf', status: 'modified', project: api.path },
  ]);
  const scanned = (await exits(3, project.run('scan', '--recursive', '--json'))).json();
  expect(scanned.map(({ name }) => name)).toEqual(['notes', 'pdf']);

  project.write({ '.agents': null, 'packages/api/.agents': null, 'skills-lock.json': null });
  await succeeds(project.run('install', '--recursive', '--frozen'));
  const commit = acme.commit({ 'skills/pdf/more.md': 'More.\n' });
  expect((await project.run('check', '-r')).stdout).toContain('run `skillmoat diff pdf` in packages/api');
  await succeeds(project.run('update', 'pdf', '--recursive', '-y'));
  expect([entry('pdf', api).commit, api.has('.agents/skills/pdf/more.md')]).toEqual([commit, true]);
  expect((await exits(1, project.run('update', 'absent', '-r'))).stderr).toContain('"absent" is not installed');
});

it("holds a package to the repository's policy, and names the project that fails", async () => {
  const { project } = withAcme();
  const api = project.folder('packages/api');
  await succeeds(api.run('add', 'acme/skills@pdf', '--here', '-y'));
  project.write({ 'skillmoat.json': JSON.stringify({ allowedSources: ['other/*'] }), 'packages/api/.agents': null });
  await exits(3, project.folder('packages/web').run('add', 'acme/skills@pdf', '--here', '-y'));
  expect((await exits(3, project.run('install', '-r'))).stderr).toContain('in packages/api: ');
});

it('finds nested locks outside a repository', async () => {
  const plain = withAcme().home.folder('plain');
  await succeeds(plain.folder('one/two').run('add', 'acme/skills@pdf', '-y'));
  expect((await succeeds(plain.run('check', '-r', '--json'))).json()).toMatchObject([{ name: 'pdf', ok: true }]);
});

it('enables a skill of the root in a package that has its own switch for it', async () => {
  const { project } = withAcme();
  await succeeds(project.run('add', 'acme/skills@notes', '-a', 'claude-code', '-y'));
  const api = project.folder('packages/api');
  api.write({
    'skills-lock.json': '{"version":1,"skills":{}}',
    '.claude/settings.local.json': '{"skillOverrides":{"notes":"off"}}',
  });
  await succeeds(api.run('enable', 'notes', '-a', 'claude-code'));
  const { skills } = (await succeeds(api.run('catalog', '-a', 'claude-code', '--json'))).json();
  expect(skills.map(({ name }) => name)).toContain('notes');
});
