import fc from 'fast-check';
import { expect, it } from 'vitest';
import { referencesOf } from '../../src/skill/references/file-references.ts';
import { rewritePaths } from '../../src/skill/references/rewrite-paths.ts';
import '../support/seed.ts';

const inManifest = (text) => referencesOf({ path: 'SKILL.md', bytes: Buffer.from(text) });

it.each([
  ['Run a /quizzing session.', 'required'],
  ['Then invoke\nthe `quizzing` skill.', 'required'],
  ['**REQUIRED:** Use study:quizzing-hard first.', 'required'],
  ['Follow the `notes` and `quizzing` skills.', 'required'],
  ['先调用 `quizzing` 技能。', 'required'],
  ['---\nmetadata:\n  requires:\n    skills: [quizzing]\n---\n', 'required'],
  ['\ufeff---\r\nrequires: quizzing, notes\r\n---\r\n', 'required'],
  ['If they are ready, run `/quizzing`.', 'conditional'],
  ['For tests, use the `quizzing` skill.', 'mention'],
  ['Suggest that they run /quizzing.', 'mention'],
  ['Do not invoke the `quizzing` skill.', 'mention'],
  ['Use the `quizzing` skill instead.', 'mention'],
  ['## Related skills\r\n\r\n- Run /quizzing\r\n', 'mention'],
  ['```json\n"Skill(quizzing)"\n```\n\n| Run /quizzing |', 'mention'],
  ['---\ndependencies: [quizzing]\n---\nGET /quizzing/1, or open /quizzing.html', undefined],
])('weighs %j as %s', (text, weight) => {
  const weights = inManifest(text).names.flatMap((found) => (found.name.startsWith('quizzing') ? found.weight : []));
  expect([...new Set(weights)]).toEqual(weight ? [weight] : []);
});

it.each([
  ['See [it](../a%20b.md#top).', 'file ../a b.md'],
  ['See [it](<../a b.md>).', 'file ../a b.md'],
  ['请阅读 ../规则.md文件', 'file ../规则.md'],
  ['Run `"${CLAUDE_SKILL_DIR}/../a.sh"`.', 'skill ../a.sh'],
  ['Run $CLAUDE_PLUGIN_ROOT/a.sh.', 'plugin a.sh'],
  ['Open $HOME/.config/opencode/skills/pdf/a.md', 'installed pdf/a.md'],
  ['cp a.md ~/.claude/skills/pdf/a.md, from https://example.invalid/skills/pdf/a.md', undefined],
])('reads the path in %j', (text, expected) => {
  const paths = inManifest(text).paths.filter(({ written }) => written.includes('/'));
  expect(paths.map(({ base, path }) => `${base} ${path}`)).toEqual(expected ? [expected] : []);
});

it('rewrites whole paths, and keeps every other byte', () => {
  const others = ' ../../a.md ../a.md.bak ../a.mdx b/../a.md ';
  const around = (left, path, right) => Buffer.concat([left, Buffer.from(`${others}(${path})`), right]);
  const keeps = (left, right) => {
    expect(rewritePaths('a.md', around(left, '../a.md', right), { '../a.md': 'é.md' })).toEqual(
      around(left, 'é.md', right),
    );
  };
  fc.assert(fc.property(fc.uint8Array(), fc.uint8Array(), keeps));
});

it('takes a Markdown link in a script for text, and not for a file that the script opens', () => {
  const script = 'README = """See [the rules](../../RULES.md)."""\nopen("../../data.json")\n';
  const { paths } = referencesOf({ path: 'scripts/scaffold.py', bytes: Buffer.from(script) });
  expect(paths.map(({ path }) => path)).toEqual(['../../data.json']);
});
