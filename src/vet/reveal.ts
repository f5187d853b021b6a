import { UnpackBudget } from '../archive/entry.ts';
import { asBuffer } from '../archive/format.ts';
import { unless } from '../error.ts';
import type { Bundle } from '../skill/bundle.ts';
import { printable } from '../text/printable.ts';
import { count } from '../text/wording.ts';
import { decodeText, typeOf } from './content/file-type.ts';
import { objectsOf } from './content/pdf/objects.ts';
import { pdfText } from './content/pdf/text.ts';
import { readFiles, unpackLimits } from './content/read-files.ts';
import { Evidence } from './evidence.ts';
import { invisible, lookAlike, smuggledText } from './prose/normalise.ts';
import { textWithin } from './prose/ranges.ts';
import { shapesText } from './rules/characters.ts';
import { paddingIn } from './rules/padding.ts';

export interface RevealedLine {
  /** The line of the file. Collapsed padding leaves gaps. */
  number: number;
  /** A `hidden` part describes something that was there but could not be seen. */
  parts: { text: string; hidden?: true }[];
}

const concealing = new RegExp(
  `([${invisible}]{1,10000})|((?<=[A-Za-z])[${lookAlike}]|[${lookAlike}](?=[A-Za-z]))|[\\0-\\x08\\v-\\x1f\\x7f-\\x9f\\u2028\\u2029]`,
  'gu',
);

/** The bytes of the wanted files by path, those inside archives and documents included. */
export async function contentsOf(bundle: Bundle, wanted: (path: string) => boolean): Promise<Map<string, Uint8Array>> {
  const found = new Map<string, Uint8Array>();
  const keep = ({ path, bytes }: { path: string; bytes: Uint8Array }) => wanted(path) && found.set(path, bytes);
  bundle.files.forEach(keep);
  await readFiles(new Evidence(), { files: bundle.files.filter(({ bytes }) => typeOf(bytes).family !== 'text') }, keep);
  return found;
}

/** A text file's content, the text that a PDF draws, or the plain text inside any other file. */
export function readableText(bytes: Uint8Array): string {
  const type = typeOf(bytes);
  if (type.family === 'text') return decodeText(bytes, type);
  const read = () => objectsOf(asBuffer(bytes), new UnpackBudget(unpackLimits));
  const objects = type.family === 'pdf' ? unless(['invalid_archive', 'too_large'], read) : undefined;
  return objects ? pdfText(objects).all : textWithin(bytes);
}

/** Text by lines, with padding collapsed and invisible, look-alike and control characters spelt out. */
export function reveal(text: string): RevealedLine[] {
  const lines: RevealedLine[] = [{ number: 1, parts: [] }];
  const add = (piece: string) => {
    for (const [index, content] of piece.split('\n').entries()) {
      if (index > 0) lines.push({ number: lines.at(-1)!.number + 1, parts: [] });
      for (const part of partsOf(content)) lines.at(-1)!.parts.push(part);
    }
  };
  let done = 0;
  for (const { run, size } of paddingIn(text)) {
    add(text.slice(done, run[0]));
    const line = lines.at(-1)!;
    line.parts.push({ text: size, hidden: true });
    let skipped = 0;
    for (let index = run[0]; index < run[1]; index++) if (text[index] === '\n') skipped++;
    if (skipped > 0) lines.push({ number: line.number + skipped, parts: [] });
    done = run[1];
  }
  add(text.slice(done));
  return lines.at(-1)!.parts.length === 0 ? lines.slice(0, -1) : lines;
}

function* partsOf(line: string): Generator<RevealedLine['parts'][number]> {
  let done = 0;
  for (const { 0: found, 1: run, 2: letter, index } of line.matchAll(concealing)) {
    if (run && shapesText(line, run, index)) continue;
    if (index > done) yield { text: line.slice(done, index) };
    const codes = Array.from(found, (character) => character.codePointAt(0)!.toString(16).toUpperCase());
    const named =
      codes.length > 4
        ? count(codes.length, 'invisible character')
        : codes.map((code) => `U+${code.padStart(4, '0')}`).join(' ');
    const spelt = run && codes.length > 2 ? smuggledText(run) : '';
    yield { text: spelt ? `invisible: ${printable(spelt)}` : letter ? `${letter} ${named}` : named, hidden: true };
    done = index + found.length;
  }
  if (done < line.length) yield { text: line.slice(done) };
}
