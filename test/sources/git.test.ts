import { describe, expect, it } from 'vitest';
import { gitReason } from '../../src/git/git.ts';
import { createContext } from '../../src/settings/context.ts';
import { fetchOffers, withFetchedSkills } from '../../src/sources/fetch-skills.ts';
import { parseSource } from '../../src/sources/kinds/registry.ts';
import { withAcme } from '../support/acme.ts';
import { executable, link, skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';

function reader(machine) {
  const warnings = [];
  const context = createContext({
    cwd: machine.project.path,
    env: machine.env,
    onWarning: (text) => warnings.push(text),
  });
  const fetch = (source, options = {}) =>
    withFetchedSkills(context, source, { policy: [], all: true, ...options }, async (skills) => skills);
  const paths = async (source, options?) =>
    (await fetch(source, options)).map(({ origin }) => origin.skillPath.replace(/\/?SKILL.md$/, ''));
  return { context, warnings, fetch, paths };
}

describe('spellings', () => {
  const context = { cwd: '/here', home: '/home/me', env: { GH_HOST: 'ghe.invalid' } };
  const github = { type: 'github', url: 'https://github.com/o/r.git' };
  it.each([
    ['./a#b@c', { kind: 'folder', path: '/here/a#b@c' }],
    ['~/skills', { kind: 'folder', path: '/home/me/skills' }],
    ['o/r/sub/dir#v1', { type: 'git', url: 'https://ghe.invalid/o/r.git', subpath: 'sub/dir', ref: 'v1' }],
    ['github:o/r#feat%2Fx@pdf', { ref: 'feat/x', skill: 'pdf' }],
    ['o/r@x', { skillOrTag: 'x' }],
    ['https://ghe.invalid/o/r/tree/main/a', { type: 'git', refAndPath: 'main/a' }],
    ['https://www.github.com/o/r.git/', github],
    ['github.com/o/r/blob/main/a/SKILL.md', { ...github, refAndPath: 'main/a' }],
    ['https://github.com/vercel-labs/vercel-skills', { repository: 'vercel-labs/agent-skills' }],
    ['https://evil.invalid/github.com/o/r', { kind: 'web' }],
    ['https://github.com/o/r/releases/download/v1/a.zip', { kind: 'download' }],
    ['gitlab:g/sub/r', { type: 'gitlab', url: 'https://gitlab.com/g/sub/r.git' }],
    ['https://forge.invalid/a/r.git@pdf', { type: 'git', url: 'https://forge.invalid/a/r.git', skillOrTag: 'pdf' }],
    ['https://git.invalid/g/r/-/tree/a/b', { type: 'gitlab', url: 'https://git.invalid/g/r.git', refAndPath: 'a/b' }],
    [
      'https://dev.azure.invalid/o/p/_git/r?path=/a&version=GTv1',
      { url: 'https://dev.azure.invalid/o/p/_git/r', subpath: 'a', ref: 'v1' },
    ],
    ['ssh://git@github.com/o/r.git#dev', { url: 'ssh://git@github.com/o/r.git', ref: 'dev' }],
    ['file:///tmp/r#v1', { url: 'file:///tmp/r', ref: 'v1' }],
  ])('reads %s', (text, source) => expect(parseSource(context, text)).toMatchObject(source));

  it.each(['ext::sh -c id', '--upload-pack=x', 'o/r/../x', 'skills', ''])('refuses "%s"', (text) => {
    expect(() => parseSource(context, text)).toThrow(expect.objectContaining({ kind: 'usage' }));
  });
});

describe('refs', () => {
  it('resolves branches with slashes, annotated tags, and short and full commits', async () => {
    const { machine, acme } = withAcme();
    const first = acme.git('rev-parse', 'HEAD');
    const second = acme.commit({ 'a.txt': '' });
    acme.git('branch', 'feat/x');
    acme.git('tag', '-a', 'v1', '-m', 'One');
    const head = acme.commit({ 'b.txt': '' });
    const { fetch } = reader(machine);
    const pin = async (source) => (await fetch(source, { skills: ['pdf'] }))[0].origin;

    expect(await pin('acme/skills')).toMatchObject({ commit: head });
    expect(await pin(`acme/skills#${first.slice(0, 7)}`)).toMatchObject({
      commit: first,
      ref: first,
      refType: 'commit',
    });
    expect(await pin(`${acme.url}#${second}`)).toMatchObject({ commit: second, sourceType: 'git', source: acme.url });
    expect(await pin('git@github.com:acme/skills.git#v1')).toMatchObject({ commit: second, refType: 'tag' });
    expect(await pin('https://github.com/acme/skills/tree/feat/x/skills/pdf')).toMatchObject({
      commit: second,
      ref: 'feat/x',
      skillPath: 'skills/pdf/SKILL.md',
    });
    await expect(pin('acme/skills#feat/y')).rejects.toMatchObject({
      code: 'ref_not_found',
      hint: 'did you mean feat/x?',
    });
    await expect(pin(`acme/skills#${'1'.repeat(40)}`)).rejects.toMatchObject({ code: 'ref_not_found' });
  });

  it('names both spellings when @X is both a skill and a tag, or neither', async () => {
    const { project, acme } = withAcme();
    acme.git('tag', 'pdf');
    expect((await exits(2, project.run('add', 'acme/skills@pdf', '-y'))).stderr).toMatch(
      /both[^]*--skill pdf.*acme\/skills#pdf/,
    );
    expect((await exits(1, project.run('add', 'acme/skills@v9', '-y'))).stderr).toMatch(
      /neither[^]*--skill v9.*acme\/skills#v9/,
    );
  });

  it.each([
    ['uploadpack.allowFilter', 'false'],
    ['protocol.version', '0'],
  ])('fetches with %s=%s', async (key, value) => {
    const { machine, home, acme } = withAcme();
    home.git('config', '--global', key, value);
    const first = acme.git('rev-parse', 'HEAD');
    acme.commit({ 'skills/notes': null });
    expect(await reader(machine).paths(`acme/skills#${first}`)).toEqual(['skills/notes', 'skills/pdf']);
  });

  it('keeps a token in a URL out of the lock, the cache and error messages', async () => {
    const { machine, project, home } = withAcme();
    home.git(
      'config',
      '--global',
      `url.file://${machine.root}/github/.insteadOf`,
      'https://me:s3cret@git.invalid/',
      'none',
    );
    await succeeds(project.run('add', 'https://me:s3cret@git.invalid/acme/skills.git', '-y'));
    const { stderr } = await exits(1, project.run('add', 'https://me:s3cret@git.invalid/acme/nope.git', '-y'));
    expect(JSON.stringify([stderr, project.tree(), home.tree('.cache'), home.tree('.local')])).not.toContain('s3cret');
  });

  it('runs no hook, filter or submodule', async () => {
    const { machine, project, home, acme } = withAcme({ '.gitattributes': '* filter=mark\n' });
    const mark = `${machine.root}/ran`;
    acme.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},skills/pdf/sub`);
    acme.git('commit', '-qm', 'Submodule');
    home.write(
      Object.fromEntries(
        ['reference-transaction', 'post-checkout'].map((name) => [
          `hooks/${name}`,
          executable(`#!/bin/sh\ntouch ${mark}\n`),
        ]),
      ),
    );
    home.git('config', '--global', 'core.hooksPath', home.join('hooks'));
    home.git('config', '--global', 'filter.mark.smudge', `touch ${mark}`);
    const { stderr } = await succeeds(
      project.run('add', `acme/skills#${acme.git('rev-parse', '--short', 'HEAD')}`, '--accept'),
    );
    expect(stderr).toContain('sub is a submodule whose content is missing');
    expect(project.has(mark)).toBe(false);
  });
});

describe('discovery', () => {
  const layout = (...folders) =>
    Object.fromEntries(folders.map((folder) => [`${folder}/SKILL.md`, skillText(folder.split('/').at(-1))]));

  it('finds what the skills CLI finds, and says what lies deeper', async () => {
    const machine = scratch();
    machine.github('acme/wide', {
      ...layout(
        'top',
        'skills/a',
        'skills/x/y/b',
        'skills/.curated/c',
        '.claude/skills/d',
        'kit/one/e',
        'kit/one/sibling',
        'skills/a/nested',
        'a/b/c/d/e/f/g/deep',
      ),
      '.claude-plugin/marketplace.json': JSON.stringify({
        plugins: [{ name: 'kit', source: './kit', skills: ['./one/e'] }],
      }),
      'skills/secret/SKILL.md': skillText('secret', { more: 'metadata:\n  internal: true' }),
    });
    await succeeds(machine.project.peer('add', 'acme/wide', '-a', 'codex', '-y'));
    const { fetch, paths, warnings, context } = reader(machine);
    expect((await fetch('acme/wide')).map(({ name }) => name).sort()).toEqual(
      Object.keys(machine.project.readJson('skills-lock.json').skills),
    );
    expect(warnings.join()).toMatch(/1 internal skill.*2 skills outside the usual folders \(deep, nested\)/);
    expect(await paths('acme/wide', { fullDepth: true })).toHaveLength(9);
    expect(await fetchOffers(context, 'acme/wide', [])).toHaveLength(9);
    expect(await paths('acme/wide', { skills: ['deep', 'secret'] })).toEqual(['a/b/c/d/e/f/g/deep', 'skills/secret']);
    await expect(fetch('acme/wide', { skills: ['a', 'dep'] })).rejects.toMatchObject({ code: 'skill_not_found' });
  });

  it('takes identical namesakes as one skill, and different ones by path', async () => {
    const machine = scratch();
    const source = machine.folder('source', {
      ...layout('src/x/same', 'dist/x/same', 'src/x/differs', 'dist/x/differs'),
      'dist/x/differs/built.txt': '',
    });
    const { paths } = reader(machine);
    expect(await paths(source.path, { skills: ['same'] })).toEqual(['src/x/same']);
    await expect(paths(source.path)).rejects.toMatchObject({
      code: 'ambiguous_skill',
      message: expect.stringContaining('src/x/differs, dist/x/differs'),
    });
    expect(await paths(source.path, { skills: ['dist/x/differs'] })).toEqual(['dist/x/differs']);
  });

  it('chooses skills below a root skill by name', async () => {
    const machine = scratch();
    machine.github('acme/root', { 'SKILL.md': skillText('root'), ...layout('skills/below') });
    const { paths } = reader(machine);
    expect([await paths('acme/root'), await paths('acme/root@below')]).toEqual([[''], ['skills/below']]);
  });

  it('gives each odd name a safe folder of its own, and never lets two collide', async () => {
    const { machine, project } = withAcme();
    const named = (...names) =>
      Object.fromEntries(names.map((name, index) => [`s${index}/SKILL.md`, skillText(JSON.stringify(name))]));
    await succeeds(
      project.run(
        'add',
        machine.folder('odd', named('翻译', '写作', 'kit::forms', 'team/forms', '../../up', '!!!', 'CON', '__proto__'))
          .path,
        '-y',
      ),
    );
    expect(Object.keys(project.tree('.agents/skills')).map((path) => path.split('/')[0])).toEqual([
      '.gitattributes',
      '__proto__',
      'kit-forms',
      'skill-con',
      expect.stringMatching(/^skill-\w{8}$/),
      'team-forms',
      'up',
      '写作',
      '翻译',
    ]);
    await succeeds(project.run('check'));
    expect(
      (await exits(3, project.run('add', machine.folder('clash', named('a::b', 'a/b')).path, '-y'))).stdout,
    ).toContain('would share the folder a-b');
  });
});

describe('files', () => {
  it('installs dotfiles, metadata, images and execute bits exactly, and warns of content that is not there', async () => {
    const files = {
      '.env.example': 'A=\n',
      '__init__.py': '',
      'metadata.json': '{}',
      'big.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 9\n`,
      'guide.md': 'See [shared](../shared.md). 👩‍💻 ❤️\n',
    };
    const { project, acme } = withAcme(
      Object.fromEntries(Object.entries(files).map(([path, text]) => [`skills/pdf/${path}`, text])),
    );
    const { stderr } = await succeeds(project.run('add', 'acme/skills@pdf', '-y'));
    expect(project.tree('.agents/skills/pdf')).toEqual(acme.tree('skills/pdf'));
    expect(stderr).toMatch(/big\.bin.*LFS/);
    expect(stderr).toMatch(/guide\.md.*\.\.\/shared\.md/);
  });

  it('copies links within the skill or the commit, and reads no other', async () => {
    const links = {
      inside: link('SKILL.md'),
      beside: link('../../shared'),
      absolute: link('/etc/hostname'),
      above: link('../../../x'),
      loop: link('.'),
      broken: link('nothing'),
    };
    const { machine, acme } = withAcme({
      'shared/a.md': 'shared',
      ...Object.fromEntries(Object.entries(links).map(([path, to]) => [`skills/notes/${path}`, to])),
    });
    const read = async (source) => {
      const [{ bundle }] = await reader(machine).fetch(source, { skills: ['notes'] });
      return [
        bundle.files.map(({ path }) => path),
        bundle.oddities
          .filter(({ kind }) => kind === 'escaping-link')
          .map(({ path }) => path)
          .sort(),
      ];
    };
    expect(await read('acme/skills')).toEqual([
      ['SKILL.md', 'beside/a.md', 'inside'],
      ['above', 'absolute', 'broken', 'loop'],
    ]);
    expect(await read(acme.path)).toEqual([
      ['SKILL.md', 'inside'],
      ['above', 'absolute', 'beside', 'broken', 'loop'],
    ]);
  });

  it.each([
    [['a.md', 'A.md']],
    [['Docs/a.md', 'docs/b.md']],
    [['é.md', 'e\u0301.md']],
    [['a\\..\\b']],
    [['.GIT/config']],
  ])('refuses the paths %j', async (paths) => {
    const machine = scratch();
    const source = machine.folder('source', {
      'SKILL.md': skillText('a'),
      ...Object.fromEntries(paths.map((path) => [path, 'x'])),
    });
    await expect(reader(machine).fetch(source.path)).rejects.toMatchObject({ code: 'unsafe_path' });
  });

  it('refuses a commit whose tree holds ".."', async () => {
    const { machine, acme } = withAcme();
    const make = async (listing) => (await acme.start('git', ['mktree'], { input: listing }).done).stdout.trim();
    const blob = acme.git('rev-parse', 'HEAD:skills/notes/SKILL.md');
    const tree = await make(
      `100644 blob ${blob}\tSKILL.md\n040000 tree ${await make(`100644 blob ${blob}\tout\n`)}\t..\n`,
    );
    acme.git('update-ref', 'HEAD', acme.git('commit-tree', '-m', 'Odd', tree));
    await expect(reader(machine).fetch('acme/skills')).rejects.toMatchObject({ code: 'unsafe_path' });
  });

  it('refuses a file over the limit', async () => {
    const { machine } = withAcme({ 'skills/pdf/big.txt': 'x'.repeat(26 * 1024 ** 2) });
    const { fetch } = reader(machine);
    await expect(fetch('acme/skills@pdf')).rejects.toMatchObject({
      code: 'too_large',
      message: expect.stringContaining('25 MB'),
    });
    expect(await fetch('acme/skills@notes')).toHaveLength(1);
  });
});

it('blames the server, not the cache, when the server lacks an object', async () => {
  const { project, acme } = withAcme({ 'skills/pdf/only.md': 'lost on the server\n' });
  const id = acme.git('rev-parse', 'HEAD:skills/pdf/only.md');
  acme.write({ [`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`]: null });
  const { stderr } = await exits(1, project.run('add', 'acme/skills', '-y'));
  expect(stderr).toContain('the server could not read its own copy');
  expect(stderr).not.toContain('cached repository');
  expect(gitReason('remote: aborting.\0\nfatal: early EOF\n')).toBe('aborting.; early EOF');
});
