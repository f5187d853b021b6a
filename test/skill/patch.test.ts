import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SkillmoatError } from '../../src/error.ts';
import { createBundle } from '../../src/skill/bundle.ts';
import { applyPatch } from '../../src/skill/patch/apply-patch.ts';
import { formatPatch } from '../../src/skill/patch/format-patch.ts';
import { makePatch } from '../../src/skill/patch/make-patch.ts';
import { parsePatch } from '../../src/skill/patch/parse-patch.ts';

const line = fc.constantFrom(
  '',
  'a',
  'b',
  'ü',
  '\uFEFFa',
  '-- a/x',
  '+x',
  '@@ -1 +1 @@',
  'diff --git a/x b/x',
  '\\ No newline at end of file',
  'base64',
  'x\ry',
  '\r',
);
const lines = (end) => fc.array(fc.tuple(line, end), { maxLength: 24, size: 'max' }).map((all) => all.flat().join(''));
const text = fc.oneof(lines(fc.constant('\n')), lines(fc.constant('\r\n')), lines(fc.constantFrom('\n', '\r\n', '')));
const content = fc.oneof({ weight: 4, arbitrary: text }, { weight: 1, arbitrary: fc.uint8Array({ maxLength: 200 }) });
const bundle = fc
  .dictionary(fc.constantFrom('SKILL.md', 'a b/ü "c".txt', 'x b/y'), fc.tuple(content, fc.boolean()))
  .map((files) =>
    createBundle(
      Object.entries(files).map(([path, [bytes, executable]]) => ({ path, bytes: Buffer.from(bytes), executable })),
    ),
  );
const savings = [
  (patch) => patch,
  (patch) => `\uFEFF${patch.replaceAll('\n', '\r\n')}`,
  (patch) => patch.replace(/(?<=\n) (?=\n)/g, '').replace(/\n+$/, ''),
  (patch) => `Why we do this.\n\n${patch}\n\n`,
];
const hashes = ({ files }) => files.map(({ path, sha256, executable }) => [path, sha256, executable]);

it('gives back any files byte for byte, however the patch was saved', () => {
  const property = fc.property(bundle, bundle, (before, after) => {
    const patch = formatPatch(makePatch(before.files, after.files));
    for (const save of patch ? savings : []) {
      const edits = parsePatch(save(patch), 'p');
      expect(formatPatch(edits)).toBe(patch);
      expect(hashes({ files: [], ...applyPatch(before, edits) })).toEqual(hashes(after));
    }
  });
  fc.assert(property, { numRuns: 500 });
});

it('reads a damaged patch or refuses it by name, and never fails otherwise', () => {
  const property = fc.property(bundle, bundle, fc.nat(), fc.nat(30), fc.string(), (before, after, at, length, junk) => {
    const patch = formatPatch(makePatch(before.files, after.files));
    const start = at % (patch.length + 1);
    try {
      applyPatch(before, parsePatch(patch.slice(0, start) + junk + patch.slice(start + length), 'p'));
    } catch (error) {
      expect(error).toBeInstanceOf(SkillmoatError);
    }
  });
  fc.assert(property, { numRuns: 500 });
});

it('shows only the real edit where an editor also changed the line ends', () => {
  const files = (body) => createBundle([{ path: 'a', bytes: Buffer.from(body), executable: false }]).files;
  expect(formatPatch(makePatch(files('one\n'), files('one\r\ntwo\r\n')))).toBe(
    'diff --git a/a b/a\nline-ends crlf\n--- a/a\n+++ b/a\n@@ -1,1 +1,2 @@\n one\n+two\n',
  );
});

it.each([
  ['diff --git a/../x b/../x\nnew file mode 100644\n', 'not a safe name'],
  ['diff --git a//etc/x b//etc/x\nnew file mode 100644\n', 'not a safe name'],
  ['diff --git a/.git/config b/.git/config\n', 'not a safe name'],
  ['diff --git a/.skillmoat.json b/.skillmoat.json\n', 'no part of a skill'],
  ['diff --git a/x b/x\nnew file mode 120000\n', 'p:2: a patch touches only regular files'],
  ['diff --git a/x b/y\nrename from x\n', 'p:1: expected'],
  ['diff --git a/x b/x\ndiff --git a/x b/x\n', 'second time'],
  ['diff --git a/x b/x\n@@ -1 +1 @@\n-a\n<<<<<<< HEAD\n+b\n=======\n+c\n>>>>>>> main\n', ':4: it has merge conflict'],
  ['diff --git a/x b/x\n@@ -1,999999999 +1,999999999 @@\n', 'lines that its header counts'],
  ['diff --git a/x b/x\n@@ -1 +1 @@\n-a\n+b\n+c\n', 'p:5: this line'],
  ['', 'no line that starts'],
])('refuses %j', (patch, problem) => expect(() => parsePatch(patch, 'p')).toThrow(problem));
