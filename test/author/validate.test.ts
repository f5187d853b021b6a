import { describe, expect, test } from 'vitest';
import { validate } from '../../src/author/validate.ts';
import { createContext } from '../../src/settings/context.ts';
import { link, skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';

/** What `validate` says of one folder, as `severity rule file:line`. */
async function remarksOn(files, { folder = 'notes', strict = false } = {}) {
  const { path } = scratch().folder(folder, typeof files === 'string' ? { 'SKILL.md': files } : files);
  const [{ errors, warnings }] = await validate(createContext({ cwd: path, env: {} }), { strict });
  return [...errors, ...warnings].map(({ severity, rule, file, line }) => `${severity} ${rule} ${file}:${line}`);
}

const notes = (options = {}) => skillText('notes', options);
const described = (length) => `Use when ${'字'.repeat(length - 9)}`;

describe('the specification', () => {
  test.each(['a', 'pdf-2', '笔记', 'σημειώσεις-μου', 'x'.repeat(64), '2048'])('%s is a good name', async (name) => {
    expect(await remarksOn(skillText(name), { folder: name })).toEqual([]);
  });

  test.each(['Notes', 'ΣΗΜΑ', '-notes', 'notes-', 'my--notes', 'my_notes', 'my notes', 'x'.repeat(65)])(
    '%s is a bad name',
    async (name) => {
      expect(await remarksOn(skillText(name), { folder: name })).toEqual(['error name-format SKILL.md:2']);
    },
  );

  test('a name and its folder are compared after normalising', async () => {
    expect(await remarksOn(skillText('re\u0301sume\u0301'), { folder: 'résumé' })).toEqual([]);
    expect(await remarksOn(skillText('other'))).toEqual(['error name-folder SKILL.md:2']);
  });

  test.each([
    [
      'every optional key',
      notes({ more: 'license: MIT\ncompatibility: Needs git\nallowed-tools: Read\nmetadata:\n  a: b' }),
    ],
    ['a description of 1,024 wide characters', notes({ description: described(1024) })],
    ['CRLF line ends', notes().replaceAll('\n', '\r\n')],
    ['an internal skill', notes({ more: 'metadata:\n  internal: true' })],
  ])('it accepts %s', async (_title, text) => {
    expect(await remarksOn(text, { strict: true })).toEqual([]);
  });

  test.each([
    ['# Notes\n', 'no-frontmatter SKILL.md:1'],
    ['---\nname: notes\n', 'unclosed-frontmatter SKILL.md:1'],
    ['---\ndescription: Use when asked\n---\n', 'missing-name SKILL.md:1'],
    ['---\nname: notes\ndescription: " "\n---\n', 'missing-description SKILL.md:3'],
    [notes({ description: 'Use when: notes are due' }), 'unquoted-text SKILL.md:3'],
    [notes({ description: '[Use when asked]' }), 'description-type SKILL.md:3'],
    [notes({ description: described(1025) }), 'description-length SKILL.md:3'],
    [notes({ more: `compatibility: ${'x'.repeat(501)}` }), 'compatibility-length SKILL.md:4'],
    [notes({ more: 'compatibility: ""' }), 'compatibility-length SKILL.md:4'],
    [notes({ more: 'metadata: text' }), 'metadata-type SKILL.md:4'],
    [notes({ more: 'metadata:\n  a: b\n  tags:\n    - c' }), 'metadata-type SKILL.md:6'],
    [notes({ more: 'license: MIT\ncolour: red' }), 'unknown-key SKILL.md:5'],
    [notes({ more: 'name: notes' }), 'duplicate-key SKILL.md:4'],
    [notes({ more: 'input-schema:\n  size: "small" | "large"' }), 'invalid-yaml SKILL.md:5'],
    [Buffer.from(notes({ body: 'café' }), 'latin1'), 'not-utf8 SKILL.md:5'],
    [Buffer.from(`\ufeff${notes()}`, 'utf16le'), 'not-utf8 SKILL.md:1'],
  ])('it refuses case %# as %$', async (content, remark) => {
    expect(await remarksOn({ 'SKILL.md': content })).toEqual([`error ${remark}`]);
  });

  test("agents' own keys and forms are errors only under --strict", async () => {
    const text = notes({ more: 'context: fork\nallowed-tools:\n  - Read' });
    expect(await remarksOn(text)).toEqual([]);
    expect(await remarksOn(text, { strict: true })).toEqual([
      'error agent-key SKILL.md:4',
      'error allowed-tools-type SKILL.md:5',
    ]);
  });
});

describe('warnings', () => {
  const pushes = '```sh\ngit push origin main\n```\n';
  test.each([
    ['501 lines', notes({ body: 'x\n'.repeat(501) }), 'body-lines SKILL.md:505'],
    ['many tokens', notes({ body: 'word '.repeat(4100) }), 'body-tokens SKILL.md:5'],
    ['no occasion', notes({ description: 'Helps with notes.' }), 'description-when SKILL.md:3'],
    [
      "Claude Code's cut",
      notes({ description: described(1000), more: `when_to_use: ${described(537)}` }),
      'listing-length SKILL.md:4',
    ],
    ['a command with side effects', notes({ body: pushes }), 'side-effects SKILL.md:6'],
    ['a script with side effects', { 'SKILL.md': notes(), 'go.sh': '\nnpm publish' }, 'side-effects go.sh:2'],
    ['a deployer from the table of programs', notes({ body: 'Then run `railway up`.' }), 'side-effects SKILL.md:5'],
    ['a command in a string', { 'SKILL.md': notes(), 'go.py': 'os.system("gh pr create")' }, 'side-effects go.py:1'],
    ['a stated side effect', notes({ description: 'Deploys the site when asked' }), 'side-effects SKILL.md:3'],
    ['a broken link', notes({ body: 'One\nand [two](docs/two.md#top)' }), 'broken-reference SKILL.md:6'],
    ['a link out of the skill', notes({ body: '[up](../shared.md)' }), 'broken-reference SKILL.md:5'],
    ['a missing script', notes({ body: 'Run `python scripts/go.py`.' }), 'broken-reference SKILL.md:5'],
    [
      'a chain',
      { 'SKILL.md': notes({ body: '[a](refs/a.md)' }), 'refs/a.md': '\n[b](b.md)', 'refs/b.md': '[a](a.md)' },
      'chained-reference refs/a.md:2',
    ],
    ['a number in metadata', notes({ more: 'metadata:\n  version: 1.10' }), 'metadata-type SKILL.md:5'],
    ['a byte-order mark', `\ufeff${notes()}`, 'byte-order-mark SKILL.md:1'],
    ['a lower-case file name', { 'skill.md': notes() }, 'not-loaded skill.md:1'],
    ['a linked SKILL.md', { 'real.md': notes(), 'SKILL.md': link('real.md') }, 'not-loaded SKILL.md:1'],
    [
      'broken Codex metadata',
      { 'SKILL.md': notes(), 'agents/openai.yaml': 'a: b: c' },
      'not-loaded agents/openai.yaml:1',
    ],
  ])('it warns of %s', async (_title, files, remark) => {
    expect(await remarksOn(files)).toEqual([`warning ${remark}`]);
  });

  test.each([
    ['500 lines', notes({ body: 'x\n'.repeat(500) })],
    ['side effects that only the user can start', notes({ more: 'disable-model-invocation: true', body: pushes })],
    [
      'side effects hidden from Codex',
      { 'SKILL.md': notes({ body: pushes }), 'agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false' },
    ],
    ['a rehearsal', notes({ body: 'Run `npm publish --dry-run`.' })],
    ['a command that it forbids', notes({ body: 'Never run `git push`.' })],
    ['web links and examples', notes({ body: '[a](https://x.invalid/a.md) [b](#top)\n```md\n[c](c.md)\n```' })],
    ['a link with an encoded space', { 'SKILL.md': notes({ body: '[a](./my%20notes.md)' }), 'my notes.md': '' }],
    ['cross-links', { 'SKILL.md': notes({ body: '[a](a.md) and `b.md`' }), 'a.md': '[b](b.md)', 'b.md': '' }],
  ])('it is silent on %s', async (_title, files) => {
    expect(await remarksOn(files)).toEqual([]);
  });
});

describe('the command', () => {
  test('it checks every skill below a folder, names file and line, and exits 1 on an error', async () => {
    const { project } = scratch();
    project.write({
      'skills/good/SKILL.md': skillText('good'),
      'skills/bad/SKILL.md': skillText('bad', { more: 'allowed_tools: Read' }),
      'node_modules/other/SKILL.md': 'not ours',
    });
    expect((await exits(1, project.run('validate'))).stdout).toMatchInlineSnapshot(`
      "skills/bad/SKILL.md:4: error: \`allowed_tools\` is not a key of the specification; did you mean \`allowed-tools\`? [unknown-key]

      1 of 2 skills is not valid: 1 error
      "
    `);
    expect((await succeeds(project.run('validate', 'skills/good/SKILL.md', '--json'))).json()).toEqual([
      { path: 'skills/good', name: 'good', valid: true, errors: [], warnings: [] },
    ]);
  });

  test.each([
    ['nowhere', 'does not exist'],
    ['file.txt', 'is not a folder'],
    ['.', 'no SKILL.md'],
  ])('%s is an error', async (path, message) => {
    const { project } = scratch();
    project.write({ 'file.txt': '' });
    expect((await exits(1, project.run('validate', path))).stderr).toContain(message);
  });
});

describe('init', () => {
  test.each([
    [['skills/release-notes'], 'skills/release-notes'],
    [[], '.'],
    [['true', '--description', 'Use when: "quoted" #1\nor not'], 'true'],
  ])(
    'init %j writes a skill that passes the strict check, and tests that are flagged as untouched',
    async (args, path) => {
      const { project } = scratch();
      await succeeds(project.run('init', ...args));
      const [{ warnings }] = (await succeeds(project.run('validate', '--strict', '--json', path))).json();
      expect(warnings.map(({ rule }) => rule)).toEqual(Array(3).fill('eval-template'));
    },
  );

  test('--evals adds only the test files that are missing, and validate names the line of a faulty test', async () => {
    const { project } = scratch();
    const mine = { 'mine/SKILL.md': skillText('mine'), 'mine/evals/triggers.json': '[\n{ "query": "Hello" }]' };
    project.write(mine);
    await succeeds(project.run('init', 'mine', '--evals'));
    expect(project.tree()).toEqual({ ...mine, 'mine/evals/evals.json': expect.stringContaining('"evals"') });
    await exits(1, project.run('init', 'mine', '--evals'));
    expect((await exits(1, project.run('validate', 'mine'))).stdout).toContain(
      'mine/evals/triggers.json:2: error: this test has no `should_trigger` [eval-format]',
    );
  });

  test('it neither overwrites a skill nor takes a bad name', async () => {
    const { project } = scratch();
    project.write({ 'mine/skill.md': 'my words' });
    await exits(1, project.run('init', 'mine'));
    expect((await exits(2, project.run('init', 'My Skill'))).stderr).toContain('skillmoat init my-skill');
    expect(project.tree()).toEqual({ 'mine/skill.md': 'my words' });
  });
});
