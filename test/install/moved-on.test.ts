import { expect, it } from 'vitest';
import { withAcme } from '../support/acme.ts';
import { skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';

it('restores the same bytes after upstream history was rewritten, and no others', async () => {
  const { project, home, acme } = withAcme();
  await succeeds(project.run('add', 'acme/skills', '-y'));
  const before = project.tree();
  const restoreAfterRewrite = (files, ...flags) => {
    acme.write(files);
    acme.git('commit', '-qa', '--amend', '-m', `Rewritten from ${acme.git('rev-parse', 'HEAD')}`);
    acme.git('reflog', 'expire', '--expire=now', '--all');
    acme.git('gc', '-q', '--prune=now');
    home.write({ '.cache': null });
    project.write({ '.agents': null });
    return project.run('install', ...flags);
  };
  expect((await succeeds(restoreAfterRewrite({}, '--frozen'))).stderr).toContain('has the same files');
  expect(project.tree()).toEqual(before);
  await succeeds(restoreAfterRewrite({}));
  expect(JSON.parse(project.read('skills-lock.json')).skills.notes.commit).toBe(acme.git('rev-parse', 'HEAD'));
  const changed = { 'skills/notes/SKILL.md': skillText('notes', { body: 'Other.\n' }) };
  expect((await exits(1, restoreAfterRewrite(changed))).stderr).toContain('cannot restore notes');
});

it("tells an old copy from an edited one by the git tree in the skills CLI's global lock", async () => {
  const { home, acme } = withAcme({ 'skills/pdf/scripts.md': 'sorts before the folder' });
  const skillFolderHash = acme.git('rev-parse', 'HEAD:skills/pdf');
  const pdf = { source: 'acme/skills', sourceType: 'github', skillPath: 'skills/pdf/SKILL.md', skillFolderHash };
  home.write({ '.agents/.skill-lock.json': JSON.stringify({ version: 3, skills: { pdf } }) });
  const copy = home.folder('.agents/skills/pdf');
  copy.write({ ...acme.tree('skills/pdf'), 'mine.md': 'my work' });
  acme.commit({ 'skills/pdf/new.md': 'new' });
  expect((await exits(3, home.run('update', '-g', '-y'))).stdout).toContain('local edits');
  copy.write({ 'mine.md': null });
  await succeeds(home.run('update', '-g', '-y'));
  expect(copy.tree()).toEqual(acme.tree('skills/pdf'));
});

it("follows a marketplace's new commit for a plugin, but not into another repository", async () => {
  const { machine, project, acme, entry } = withAcme();
  const listing = (repo, sha) => ({
    '.claude-plugin/marketplace.json': JSON.stringify({
      plugins: [{ name: 'kit', source: { source: 'github', repo, sha } }],
    }),
  });
  const market = machine.github('acme/market', listing('acme/skills', acme.git('rev-parse', 'HEAD')));
  await succeeds(project.run('add', 'acme/market', '-s', 'pdf', '-y'));
  const listed = acme.commit({ 'skills/pdf/listed.md': 'listed' });
  acme.commit({ 'skills/pdf/unlisted.md': 'unlisted' });
  await succeeds(project.run('check'));

  market.commit(listing('acme/skills', listed));
  expect((await exits(1, project.run('check'))).stdout).toContain(`update available at ${listed.slice(0, 7)}`);
  await succeeds(project.run('update', '-y'));
  expect(entry('pdf')).toMatchObject({ commit: listed, marketplace: { plugin: 'kit', source: 'acme/market' } });
  await succeeds(project.run('check'));

  market.commit(
    listing('acme/other', machine.github('acme/other').commit({ 'skills/pdf/SKILL.md': skillText('pdf') })),
  );
  expect((await exits(1, project.run('update', '-y'))).stdout).toContain(
    'no longer lists the plugin kit in acme/skills',
  );
  expect(entry('pdf').commit).toBe(listed);
});

it('refuses a lock that shows one repository and fetches from another', async () => {
  const { project, acme, entry } = withAcme();
  await succeeds(project.run('add', acme.url, '-s', 'pdf', '-y'));
  const skills = { pdf: { ...entry('pdf'), source: 'trusted/skills' } };
  project.write({ 'skills-lock.json': JSON.stringify({ version: 1, skills }) });
  expect((await exits(1, project.run('install'))).stderr).toContain('"sourceUrl" that is not its "source"');
});

it('says how to write a folder that was taken for a repository', async () => {
  const { project } = withAcme();
  project.write({ 'skills/mine/SKILL.md': skillText('mine') });
  expect((await exits(1, project.run('add', 'skills/mine', '-y'))).stderr).toContain('write ./skills/mine');
});

it.each(['list', 'check', 'update'])('%s does not show a password that the skills CLI locked', async (command) => {
  const { project } = withAcme();
  const source = 'http://ada:made-up@127.0.0.1:9/skills.git';
  const skills = { pdf: { source, sourceUrl: source, sourceType: 'git' } };
  project.write({ 'skills-lock.json': JSON.stringify({ version: 1, skills }) });
  const { stdout, stderr } = await project.run(command, '--json');
  expect(stdout).toContain('***@127.0.0.1');
  expect(stdout + stderr).not.toContain('made-up');
});
