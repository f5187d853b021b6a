import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { effectsOf } from '../../src/programs/effects.ts';
import { readShell } from '../../src/programs/shell/read-shell.ts';
import { hole } from '../../src/programs/shell/word.ts';
import { shellWord } from '../../src/text/wording.ts';

/** The commands that do the work, with `?` for what is not known. */
const commandsOf = (text) =>
  readShell(text)
    .commands.filter(({ words, wraps }) => words.length > 0 && !wraps)
    .map(({ words }) => words.map(({ value }) => value.replaceAll(hole, '?')).join(' '));

describe('finds every command', () => {
  test.each([
    ['a && b || c; d &', ['a', 'b', 'c', 'd']],
    ['(a; { b; }) | c', ['a', 'b', 'c']],
    ['f() { a; }; if b; then c; elif d; then e; else g; fi', ['a', 'b', 'c', 'd', 'e', 'g']],
    ['echo "$(a `b`)" <(c)', ['b', 'a ?', 'c', 'echo ? ?']],
    ['[[ -n $(a) ]]; case $(b) in $(c)) d;; esac; (( $(e) )); : ${x:-$(f)}', ['a', 'b', 'c', 'd', 'e', 'f', ': ?']],
    ['x[$(a)]=1; y=( $(b) ); cat <<E\n$(c)\nE', ['a', 'b', 'c', 'cat']],
    [`bash -lc 'a; sh -c "b"'`, ['a', 'b']],
    ['eval "a" b; trap c EXIT', ['a b', 'c']],
    ['sh <<E\na\nE', ['a']],
    ['sudo -u me env A=1 nohup timeout -s KILL 5 nice -n 1 command a -x', ['a -x']],
    ['env -S "a b"', ['a b']],
    ['ls | xargs -n 1 a; ls | xargs -I{} b {}.txt', ['ls', 'a ?', 'ls', 'b ?.txt']],
    ['find src -exec a {} \\; -execdir b {} +', ['find src -exec a {} ; -execdir b {} +', 'a src/?', 'b src/?']],
    ['command -v a', ['command -v a']],
  ])('%s', (text, expected) => expect(commandsOf(text)).toEqual(expected));
});

describe('folds a constant', () => {
  test.each([
    [`c"a"t $'\\x61' \\b`, 'cat a b'],
    ['A=ca; A+=t; $A "$HOME/x"', 'cat ~/x'],
    ['C="rm -r"; $C x', 'rm -r x'],
    ['cat${IFS}x', 'cat x'],
    ['{cat,x.{y}}; cat .{a,b}/c', 'cat .a/c .b/c'],
    ['A=x; for i in 1 2; do cat $A; done', 'cat x'],
  ])('%s', (text, expected) => expect(commandsOf(text).at(-1)).toBe(expected));
});

describe('does not fold a variable that may have changed', () => {
  test.each([
    'A=x; test -f y && A=z; cat $A',
    'A=x; if y; then A=z; fi; cat $A',
    'A=x; while y; do cat $A; A=z; done',
    'A=x; f() { A=z; }; f; cat $A',
    'f() { A=z; }; A=x; f; cat $A',
    'A=x; read A; cat $A',
    'A=x; printf -v A z; cat $A',
    'A=x; export "A=z$y"; cat $A',
    'A=x; (( A = 1 )); cat $A',
    'A=x; source ./other.sh; cat $A',
    'A=x; declare -n B=A; B=z; cat $A',
    'A=x true; cat $A',
    '(A=x); cat $A',
    'A=x; IFS=x; cat $A',
  ])('%s', (text) => expect(commandsOf(text)).toContain('cat ?'));
});

describe('says what it cannot understand', () => {
  test.each([
    ['$(a) b', 'dynamic'],
    ['/bin/c?t x', 'dynamic'],
    ['eval "$x"', 'dynamic'],
    ['a | sh', 'dynamic'],
    ['bash <(a)', 'dynamic'],
    ['echo "a', 'syntax'],
    [`${'( '.repeat(5000)}a${' )'.repeat(5000)}`, 'limit'],
    [`${'sudo '.repeat(5000)}a`, 'limit'],
  ])('case %#', (text, kind) => expect(readShell(text).unknown).toContainEqual(expect.objectContaining({ kind })));
});

test('keeps lines, pipes and redirections', () => {
  const [first, second] = readShell('\n{ a; } < in |\n  b >> out 2>&1').commands;
  expect(first).toMatchObject({ line: 2, redirects: [{ kind: 'read', word: { value: 'in' } }] });
  expect(second).toMatchObject({ line: 3, input: [first], redirects: [{ kind: 'write', word: { value: 'out' } }] });
});

test('any quoted word reads back as itself', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ minLength: 1 }), { maxLength: 5 }), (args) => {
      const [command] = readShell(`tool ${args.map(shellWord).join(' ')}`).commands;
      expect(command.words.slice(1).map(({ value }) => value)).toEqual(args);
    }),
  );
});

test('no mix of shell syntax throws, and each hole has its expansion', () => {
  const pieces = fc.constantFrom(
    ...'$( ) ${ } {a,b} " \' ` | && ; < > <<E E $x x=1 sudo xargs -I find -exec {} sh -c eval cd curl tar if then fi for do done (( [[ \\'.split(
      ' ',
    ),
    ' ',
    '\n',
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30, size: 'max' }), fc.constantFrom('', ' '), (parts, gap) => {
      for (const command of readShell(parts.join(gap)).commands) {
        effectsOf(command);
        for (const { value, expansions } of command.words)
          expect(value.split(hole)).toHaveLength(expansions.length + 1);
      }
    }),
    { numRuns: 2000 },
  );
});
