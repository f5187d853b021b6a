import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  checkArguments,
  describeInputs,
  joinArguments,
  splitArguments,
  substituteArguments,
} from '../../src/skill/manifest/arguments.ts';
import { parseSchema } from '../../src/skill/manifest/schema.ts';

test.each([
  ['All: $ARGUMENTS', 'a "b c"', 'All: a "b c"'],
  ['$0|$1|$ARGUMENTS[1]|$2', 'a "b c"', 'a|b c|b c|$2'],
  ['$0 $1', "it's Bob's", "it's Bob's"],
  ['$0 and $1', '$1 $&', '$1 and $&'],
  ['Body\n', 'x', 'Body\n\nARGUMENTS: x'],
  ['Body\n', '', 'Body\n'],
  ['${CLAUDE_SKILL_DIR}/run.sh', '', '/skill/run.sh'],
])('%j with %j', (body, raw, expected) => {
  expect(substituteArguments(body, raw, '/skill')).toBe(expected);
});

test('joined words split into the same words', () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab= "\'\\\n'.split('')) });
  fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitArguments(joinArguments(words))).toEqual(words);
    }),
  );
});

const schema = parseSchema({
  topic: 'string',
  depth: { enum: ['quick', 'deep'], default: 'quick' },
  'most?': 'integer',
});

test('named values, loose words and defaults fill the inputs', () => {
  expect(checkArguments(schema, 'most=3 deep sea')).toEqual({
    values: { topic: 'deep sea', depth: 'quick', most: '3' },
    problems: [],
  });
  expect(describeInputs(schema)).toBe('topic=<string> [depth=quick|deep] [most=<integer>]');
});

test.each([
  ['', '`topic` is required'],
  ['topic=a depth=huge', '`depth` must be one of quick, deep, not "huge"'],
  ['topic=a most=1.5', '`most` must be a whole number, not "1.5"'],
  ['topic=a topic=b', '`topic` is given twice'],
  ['topic=a dept=deep', '`dept` is not an input of this skill; did you mean `depth`?'],
])('%j is refused', (raw, problem) => {
  expect(checkArguments(schema, raw).problems).toEqual([problem]);
});
