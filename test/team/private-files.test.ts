import { expect, test } from 'vitest';
import { skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { skillArchive } from '../support/server.ts';
import { sharedTeam, teammate } from './teammate.ts';

const team = sharedTeam();
const pathsIn = async (api, name) => (await api.getAccountSkill({ params: { name } })).files.map(({ path }) => path);

test('a skill in an ignored folder is sent without the files that other rules ignore', async () => {
  const { project, home, api } = await teammate(team);
  const skill = '.claude/skills/inside';
  project.write({ '.gitignore': '.env\n.claude/\nlocal.json\n', '.git/info/exclude': 'mine.txt\n' });
  home.write({ '.config/git/ignore': '*.swp\n' });
  const extras = { '.env': 'PASSWORD=swordfish', 'local.json': '{}', 'mine.txt': '', 'a.swp': '' };
  project.folder(skill).write({ 'SKILL.md': skillText('inside'), 'notes.md': 'Notes.\n', ...extras });

  const { stderr } = await succeeds(project.run('account', 'sync', '-y'));
  expect(stderr).toContain('.env, a.swp, local.json, mine.txt');
  expect(await pathsIn(api, 'inside')).toEqual(['SKILL.md', 'notes.md']);
  expect((await succeeds(project.run('pack', skill, '--json'))).json().skills[0].files).toBe(2);
  const published = await succeeds(project.run('publish', skill, '--team', '-y', '--json'));
  expect(published.json().files).toEqual(['SKILL.md', 'notes.md']);
});

test('outside a repository, ignore files hold all the same', async () => {
  const { home, api } = await teammate(team);
  home.write({ 'work/.gitignore': '*.log' });
  const files = { 'SKILL.md': skillText('loose'), '.gitignore': 'local/\n', 'local/a': '', 'a.log': '', '.env': '' };
  home.folder('work/loose').write(files);
  await succeeds(home.run('account', 'push', 'work/loose'));
  expect(await pathsIn(api, 'loose')).toEqual(['.gitignore', 'SKILL.md']);
});

test('a password in a URL is refused as a token is', async () => {
  const { project } = await teammate(team);
  project.write({ 'db/SKILL.md': skillText('db', { body: 'Use postgres://shop:tr0ub4dor@db.invalid/shop.\n' }) });
  const { stderr } = await exits(3, project.run('pack', 'db'));
  expect(stderr).toContain('a password in a URL');
  expect(stderr).not.toContain('tr0ub4dor');
});

test('the server filters what a program uploads, and says what it left out', async () => {
  const { api } = await teammate(team);
  const body = await skillArchive('raw', { '.env': 'A=b', '.gitignore': 'out\n', 'out/a': '', 'out/b': '' });
  for (const send of [api.pushAccountSkill, api.submitSkill])
    expect(await send({ params: { name: 'raw' }, body })).toMatchObject({ fileCount: 2, leftOut: ['.env', 'out/'] });
});

test('the server takes a secret into an account only when it is told to', async () => {
  const { api } = await teammate(team);
  const upload = { params: { name: 'db' }, body: await skillArchive('db', { a: 'redis://:tr0ub4dor@db.invalid' }) };
  await expect(api.pushAccountSkill(upload)).rejects.toMatchObject({ status: 422, code: 'embedded_secret' });
  expect(await api.pushAccountSkill({ ...upload, query: { secrets: 'allow' } })).toMatchObject({ version: 1 });
});
