import { readFileSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { executable, readTree, skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';

const hosted = '.well-known/agent-skills';
const pdf = { 'SKILL.md': skillText('pdf'), 'scripts/fill.sh': executable('echo fill\n'), 'références/a.md': 'a' };

function authorOf(machine, path = 'author') {
  const author = machine.repository(path);
  author.folder('skills/pdf').write(pdf);
  author.write({ 'skills/notes/SKILL.md': skillText('notes') });
  return author;
}

test('the same skills give the same bytes in another folder at another time', async () => {
  const machine = scratch();
  const [first, second] = [authorOf(machine), authorOf(machine, 'elsewhere')];
  utimesSync(second.join('skills/pdf/SKILL.md'), 1000, 1000);
  await succeeds(first.run('pack'));
  await succeeds(second.runWith({ env: { TZ: 'Asia/Tokyo' } }, 'pack', 'skills/pdf', 'skills/notes'));
  const packed = readTree(first.join('dist', hosted), 'hex');
  expect(Object.keys(packed)).toEqual(['index.json', 'notes.tar.gz', 'pdf.tar.gz']);
  expect(readTree(second.join('dist', hosted), 'hex')).toEqual(packed);
});

test('the skills CLI and Skillmoat both install from a packed site', async () => {
  const machine = scratch();
  const author = authorOf(machine);
  await succeeds(author.run('pack', '--out', 'public'));
  const paths = Object.keys(author.tree('public'));
  const site = await startSite(
    Object.fromEntries(paths.map((path) => [`/${path}`, readFileSync(author.join('public', path))])),
  );
  await succeeds(machine.project.peer('add', site.url, '-y', '-a', 'codex'));
  expect(machine.project.tree('.agents/skills/pdf')).toEqual({ ...pdf, 'scripts/fill.sh': 'echo fill\n' });
  expect(Object.keys(machine.project.readJson('skills-lock.json').skills)).toEqual(['notes', 'pdf']);

  const other = machine.repository('other');
  await succeeds(other.run('add', site.url, '-y', '-a', 'codex'));
  expect(other.tree('.agents/skills/pdf')).toEqual(pdf);
});

test('ignored files, internal skills, installed skills and earlier output stay out', async () => {
  const author = authorOf(scratch());
  author.write({
    '.gitignore': '*.local\n',
    'skills/pdf/settings.local': 'private',
    'skills/draft/SKILL.md': skillText('draft', { more: 'metadata:\n  internal: true' }),
    '.agents/skills/theirs/SKILL.md': skillText('theirs'),
  });
  const outcome = await succeeds(author.run('pack', '--json'));
  expect(outcome.json().skills.map(({ name, files }) => [name, files])).toEqual([
    ['notes', 1],
    ['pdf', 3],
  ]);
  expect(outcome.stderr).toMatch(/draft is internal[^]*git ignores: settings.local/);

  const inside = async () => (await succeeds(author.folder('skills/pdf').run('pack', '--json'))).json();
  expect(await inside()).toEqual(await inside());
});

test('among many skills each follows the rules of its own repository, and git starts a few times, not for each', async () => {
  const machine = scratch();
  const author = machine.repository('author', { '.gitignore': '*.local\nbuilt\n' });
  machine.repository('author/inner', { '.gitignore': '*.md\n!SKILL.md\n' });
  const folders = [...Array.from({ length: 120 }, (_, index) => `:[all] é/s${index}`), 'built/whole', 'inner/own'];
  for (const folder of folders)
    author
      .folder(folder)
      .write({ 'SKILL.md': skillText(folder.split('/')[1]), 'a/key.local': '', 'a/b.md': '', c: '', 'd.md': '' });
  const trace = machine.home.join('trace');
  const { skills } = (await succeeds(author.runWith({ env: { GIT_TRACE: trace } }, 'pack', '--json'))).json();
  expect(skills.filter(({ files }) => files !== 4).map(({ name, files }) => [name, files])).toEqual([['own', 3]]);
  expect(skills).toHaveLength(122);
  expect(readFileSync(trace, 'utf8').match(/built-in: git/g)).toHaveLength(8);
});

test.each(['project/build/deep/pdf', 'no-repository/pdf'])(
  'a skill in %s is packed whole, into one of its own folders',
  async (path) => {
    const machine = scratch();
    machine.project.write({ '.gitignore': 'build\n' });
    const skill = machine.folder(path, pdf);
    expect((await succeeds(skill.run('pack', '--out', 'scripts', '--json'))).json().skills[0].files).toBe(3);
  },
);

test('a withdrawn skill leaves the site, and other files stay', async () => {
  const author = authorOf(scratch());
  await succeeds(author.run('pack'));
  author.write({ 'skills/notes': null, [`dist/${hosted}/mine.txt`]: 'mine' });
  expect((await succeeds(author.run('pack'))).stdout).toContain('No longer listed: notes');
  expect(Object.keys(author.tree(`dist/${hosted}`))).toEqual(['index.json', 'mine.txt', 'pdf.tar.gz']);
});

test.each([
  ['an invalid skill', { 'skills/bad/SKILL.md': '# No frontmatter' }, 'skills/bad/SKILL.md:1'],
  ['two different skills of one name', { 'old/pdf/SKILL.md': skillText('pdf') }, 'both named pdf'],
])('with %s nothing is written', async (_title, files, message) => {
  const author = authorOf(scratch());
  author.write(files);
  expect((await exits(1, author.run('pack'))).stderr).toContain(message);
  expect(author.has('dist')).toBe(false);
});

test('it names each file and skill that a skill needs and its archive lacks, once', async () => {
  const author = scratch().repository('author');
  const body =
    'Run `sh ${CLAUDE_PLUGIN_ROOT}/scripts/check.sh`. First read [the rules](../../rules.md). Invoke the `tidy` skill.\n';
  author.write({
    '.claude-plugin/plugin.json': '{"name":"kit"}',
    'scripts/check.sh': 'echo checked\n',
    'rules.md': 'Be brief.\n',
    'skills/tidy/SKILL.md': skillText('tidy'),
    'skills/lint/SKILL.md': skillText('lint', { body }),
  });
  const { stderr } = await succeeds(author.run('pack', 'skills/lint'));
  expect(stderr.match(/check\.sh|rules\.md|tidy/g)).toEqual(['rules.md', 'check.sh', 'tidy']);
});
