import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createBundle } from '../../src/skill/bundle.ts';
import { readSuite } from '../../src/skill/evals/read-suite.ts';
import '../support/seed.ts';

function suiteOf(files) {
  const bytesOf = (content) =>
    Buffer.from(typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content));
  const all = Object.entries({ 'SKILL.md': '', ...files }).map(([path, content]) => ({
    path,
    bytes: bytesOf(content),
    executable: false,
  }));
  return readSuite(createBundle(all), 'pdf');
}

const ofCases = (cases, files = {}) => suiteOf({ 'evals/evals.json': cases, ...files });

describe('shapes', () => {
  test.each([
    ["the guide's", { evals: [{ id: 1, prompt: 'Do it', expected_output: 'Done', assertions: ['It is so'] }] }],
    ["skill-creator's", { evals: [{ id: 1, prompt: 'Do it', expected_output: 'Done', expectations: ['It is so'] }] }],
    ['a bare list', [{ question: 'Do it', ground_truth: 'Done', expected_behavior: ['It is so'] }]],
    ['under cases', { cases: [{ question: 'Do it', ground_truth: 'Done', expected_behavior: 'It is so' }] }],
    ['a single test', { question: 'Do it', ground_truth: 'Done', assertions: [{ name: 'so', text: 'It is so' }] }],
    [
      'as an editor saves it',
      '\ufeff// Ours\r\n[{"prompt": "Do it", "expected_output": "Done", "assertions": ["It is so"],},]\r\n',
    ],
  ])('%s', (_name, written) => {
    const assertions = [{ kind: 'sentence', text: 'It is so' }];
    const cases = [{ id: '1', prompt: 'Do it', expected: 'Done', files: [], assertions, usesSkill: true }];
    expect(ofCases(written)).toEqual({ cases, triggers: [], problems: [] });
  });

  test('a case that names a skill is a trigger too, and should_trigger has the last word', () => {
    const fields = [
      { expected_skill: 'pdf' },
      { expected_skill: null },
      { expected_skill: 'docx' },
      { expected_skill: 'pdf', should_trigger: false },
    ];
    const { triggers, cases } = ofCases(
      fields.map((each, index) => ({ id: 'same', question: `Q${index}`, ground_truth: 'A', ...each })),
    );
    expect(triggers.map(({ shouldTrigger }) => shouldTrigger)).toEqual([true, false, false, false]);
    expect(cases.map(({ id, usesSkill }) => [id, usesSkill])).toEqual([
      ['same', true],
      ['same-2', false],
      ['same-3', false],
      ['same-4', false],
    ]);
  });

  test.each(['evals/triggers.json', 'evals/eval_queries.json', 'eval_queries.json'])('queries in %s', (path) => {
    expect(suiteOf({ [path]: [{ query: 'Hi', should_trigger: false }] }).triggers).toEqual([
      { prompt: 'Hi', shouldTrigger: false, files: [] },
    ]);
  });
});

test('an input lands where the prompt names it', () => {
  const files = { 'evals/files/a.csv': 'a', 'evals/files/sub/b.csv': 'b', 'assets/c.csv': 'c' };
  const placed = (prompt, listed) =>
    ofCases([{ prompt, files: listed, assertions: ['So'] }], files).cases[0].files.map(({ path }) => path);
  expect(placed('Read a.csv', ['evals/files/a.csv', 'files/sub/', './assets/c.csv'])).toEqual([
    'a.csv',
    'sub/b.csv',
    'assets/c.csv',
  ]);
  expect(placed('Read evals/files/a.csv', [])).toEqual(['evals/files/a.csv']);
});

test.each([
  [[{ prompt: 'P', files: ['../secret'] }], 'lies outside the skill'],
  [[{ prompt: 'P', files: ['evals/../../secret'] }], 'lies outside the skill'],
  [[{ prompt: 'P', files: ['/etc/passwd'] }], 'lies outside the skill'],
  [[{ prompt: 'P', files: ['gone.csv'] }], "not among the skill's files"],
  [[{ prompt: 'P', files: ['evals'] }], 'the baseline would read it'],
  [[{ prompt: 'P', files: ['SKILL.md'] }], 'the baseline would read it'],
  [[{ prompt: 'P', assertions: [{ type: 'file_exist', path: 'a' }] }], 'did you mean file_exists?'],
  [[{ prompt: 'P', assertions: [{ type: 'file_exists', path: '../a' }] }], 'outside the folder of the run'],
  [[{ prompt: 'P', assertions: [{ type: 'contains_pattern', pattern: '(' }] }], 'Invalid regular expression'],
  [[{ prompt: 'P', assertions: [{ type: 'tool_not_called', tool: 'Bsah(git push:*)' }] }], 'did you mean Bash?'],
  [[{ prompt: 'P', should_trigger: 'yes' }], 'must be true or false'],
  [[{ id: 1 }], 'has no `prompt`'],
  [{ tests: [] }, 'must be a list of tests'],
  ['[{"prompt": "P"}', 'not valid JSON'],
  [Buffer.from('[]', 'utf16le'), 'not UTF-8'],
  ['['.repeat(100_000), 'nested too deeply'],
])('a faulty test is refused with its cause: %#', (written, message) => {
  expect(ofCases(written)).toMatchObject({
    cases: [],
    problems: [{ severity: 'error', message: expect.stringContaining(message) }],
  });
});

test('any value in any field gives tests or a problem, and no input leaves the folder', () => {
  const keys =
    'id prompt question files assertions expected_behavior must_not ground_truth should_trigger expected_skill'.split(
      ' ',
    );
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.array(fc.constantFrom('a', '..', 'evals/files/a', '/', '', '.', 'a/../..')),
  );
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...keys), value), (fields) => {
      const { cases, triggers, problems } = ofCases([{ prompt: 'P', ...fields }], { 'evals/files/a': 'a' });
      expect(cases.length + triggers.length + problems.length).toBeGreaterThan(0);
      for (const { path } of [...cases, ...triggers].flatMap(({ files }) => files))
        expect(path).toMatch(/^(evals\/files\/)?a$/);
    }),
  );
});

test('a tool check that names no tool is refused, and a test that expects an old name of the skill is warned of', () => {
  const broken = ofCases([{ prompt: 'Go', assertions: [{ type: 'tool_not_called', tool: 'Bash(python3' }] }]);
  expect(broken.problems).toMatchObject([{ severity: 'error', message: expect.stringContaining('names no tool') }]);
  const tests = Buffer.from(JSON.stringify([{ question: 'Go', expected_skill: 'tuning' }]));
  const renamed = readSuite(
    createBundle([{ path: 'evals/evals.json', bytes: tests, executable: false }]),
    'kit-tuning',
  );
  expect(renamed.problems).toMatchObject([{ severity: 'warning', message: expect.stringContaining('old name') }]);
});
