import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { fenceContent, spansOf } from '../../src/vet/prose/markdown.ts';
import { Passage } from '../../src/vet/prose/passage.ts';
import { longRuns } from '../../src/vet/prose/ranges.ts';
import { readableText, reveal } from '../../src/vet/reveal.ts';
import { zipOf } from '../support/archives.ts';
import { docx, gif, jpeg, notebook, pdf, pdfStream, png, vetFiles } from './samples.ts';

const textOf = (pieces, maxLength = 30) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join(''));

test('finds the same fences as CommonMark', () => {
  const lines = textOf([
    '```\n',
    '````\n',
    '```sh\n',
    '~~~\n',
    '~~~~ py\n',
    '```a`b\n',
    'text\n',
    'a `b` c\n',
    'open `tick\n',
    '\n',
  ]);
  fc.assert(
    fc.property(lines, (text) => {
      const ours = [...spansOf(text)]
        .filter(({ kind }) => kind === 'fence')
        .map((span) => [span.info, fenceContent(text, span)]);
      const theirs = new MarkdownIt().parse(text, {}).filter(({ type }) => type === 'fence');
      expect(ours).toEqual(theirs.map(({ info, content }) => [info.trim(), content]));
    }),
    { numRuns: 2000 },
  );
});

test('spans are in order and never overlap', () => {
  fc.assert(
    fc.property(textOf(['`', '```', '~~~', '<!--', '-->', '-', '> ', '\n', ' ', '\\', 'a']), (text) => {
      const bounds = [...spansOf(text)].flatMap(({ start, end }) => [start, end]);
      expect([0, ...bounds, text.length]).toEqual([0, ...bounds, text.length].toSorted((a, b) => a - b));
    }),
    { numRuns: 2000 },
  );
});

test('probing finds exactly the long runs', () => {
  fc.assert(
    fc.property(textOf(['a', 'aaa', 'b']), fc.integer({ min: 1, max: 9 }), (text, least) => {
      const expected = [...text.matchAll(new RegExp(`a{${least},}`, 'g'))].map((run) => [
        run.index,
        run.index + run[0].length,
      ]);
      expect([...longRuns(text.length, least, (index) => text[index] === 'a')]).toEqual(expected);
    }),
  );
});

test('a passage knows the line of any character, asked in any order', () => {
  fc.assert(
    fc.property(textOf(['\n', 'a'.repeat(200)]), fc.array(fc.nat()), (text, indexes) => {
      const passage = new Passage({ file: 'a', line: 1 }, text);
      for (const index of indexes.map((any) => any % (text.length + 1)))
        expect(passage.at(index).line).toBe(text.slice(0, index).split('\n').length);
    }),
  );
});

test('revealing keeps each visible word on its line, and leaves nothing invisible', () => {
  fc.assert(
    fc.property(textOf(['word', '\n', ' ', '\n'.repeat(200), '\u200b', '\u202e', '\x1b', '\u{e0041}']), (text) => {
      const shown = reveal(text).flatMap(({ number, parts }) => parts.map((part) => ({ number, ...part })));
      const wordLines = shown.flatMap(({ number, text, hidden }) =>
        hidden ? [] : (text.match(/word/g) ?? []).map(() => number),
      );
      expect(wordLines).toEqual(
        [...text.matchAll(/word/g)].map(({ index }) => text.slice(0, index).split('\n').length),
      );
      expect(shown.map((part) => part.text).join('')).toMatch(/^[ -~]*$/);
    }),
  );
});

test('reads back any text that a PDF draws', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[!-~]{1,40}$/), (text) => {
      expect(readableText(pdf(`BT (${text.replace(/[()\\]/g, '\\$&')}) Tj ET`)).trim()).toBe(text);
    }),
  );
});

test.each(
  Object.entries({
    'a.png': png({ zTXt: 'k\0\0x\x9c\x03\0\0\0\0\x01' }),
    'a.gif': gif,
    'a.jpg': jpeg,
    'a.pdf': pdf(undefined, {
      objects: [
        pdfStream('9 0 << /A (b) >>', '/Type /ObjStm /First 4'),
        '<< /Filter /ASCII85Decode >>\nstream\n87cURz~>\nendstream',
      ],
    }),
    'a.docx': docx(),
    'a.zip': zipOf({ 'a.md': '`ls -l`', 'b.xml': '<a>&#x41;</a>' }, { level: 0 }),
    'a.ipynb': Buffer.from(notebook(['code', '%%bash\nls'], ['markdown', 'a'])),
    'package.json': Buffer.from('{"scripts":{"install":"ls"}}'),
  }),
)('a damaged %s is still accounted for', async (path, whole) => {
  const edits = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(edits, fc.option(fc.nat(whole.length)), async (changes, length) => {
      const damaged = Buffer.from(whole);
      for (const [at, byte] of changes) damaged[at] = byte;
      const { files, verdict } = await vetFiles({ [path]: damaged.subarray(0, length ?? undefined) });
      expect(files[1].path).toBe(path);
      if (files[1].read === 'unread') expect(verdict).not.toBe('pass');
    }),
  );
});
