import type { FileType } from '../content/file-type.ts';
import { promisesMedia } from '../content/languages.ts';
import type { ScannedFile } from '../content/reader.ts';
import type { Evidence } from '../evidence.ts';
import type { FileSummary } from '../report.ts';
import { defineRule } from './rule.ts';
import { unreadable } from './unreadable.ts';

export const bytecode = defineRule('bytecode', 'block', {
  title: 'Compiled bytecode',
  why: 'An interpreter runs bytecode in place of the source beside it, and the two need not match.',
  advice: 'Ask the author to remove it and ship only source.',
});

export const codeInDocument = defineRule('code-in-document', 'block', {
  title: 'Code is hidden in a document or media file',
  why: 'Nobody reviewing a skill looks for a script or macro inside a document or after the end of a picture.',
  advice: 'Ask the author to ship code as plain scripts.',
});

export const falseExtension = defineRule('false-extension', 'block', {
  title: 'Code is named as if it were something else',
  why: 'The name says picture or document, so reviewers and other scanners skip it.',
  advice: 'Ask the author to give the file its real extension.',
});

export const unsafeArchivePath = defineRule('unsafe-archive-path', 'block', {
  title: 'An archive writes outside its folder',
  why: 'Unpacking it would overwrite or link to files elsewhere on your machine.',
  advice: 'Do not unpack it.',
});

export const unknownBinary = defineRule('unknown-binary', 'incomplete', {
  title: 'A binary file of unknown kind',
  why: 'Its content could not be checked. That is no sign of malice.',
  advice: 'Find out what it is before you pass `--force`.',
});

export const nativeExecutable = defineRule('native-executable', 'incomplete', {
  title: 'A compiled program',
  why: 'Machine code cannot be scanned, so what it does is missing from the capabilities.',
  advice: 'Build it from source, or run it only through `skillmoat exec`.',
});

export const trailingData = defineRule('trailing-data', 'notice', {
  title: 'Data follows the end of a media file',
  why: 'Viewers ignore it. Text is scanned; more than a little binary data makes the scan incomplete.',
  advice: 'Ask the author to export the file again.',
});

export const largeFile = defineRule('large-file', 'notice', {
  title: 'A file is over 200 KB',
  why: 'All of it was scanned, but few people read that much.',
  advice: 'Check that the skill needs it.',
});

/** Reports a binary file that has no reader. */
export function accountForBinary(
  evidence: Evidence,
  { path, hiddenIn }: ScannedFile,
  { name, family }: FileType,
): FileSummary {
  const place = { file: path, line: 1 };
  const unread = (reason: string): FileSummary => ({ type: name, read: 'unread', reason });
  if (family === 'bytecode' || /\.py[co]$/i.test(path)) {
    evidence.find(bytecode, place, `is compiled bytecode (${name})`);
    return unread('is bytecode');
  }
  if (family === 'sealed')
    return unreadable(evidence, path, name, `is in the ${name} format, which has no reader here`);
  if (family === 'native') {
    evidence.can('script', path, place);
    const [rule, where] = hiddenIn
      ? [codeInDocument, ` inside ${hiddenIn}`]
      : [promisesMedia(path) ? falseExtension : nativeExecutable, ''];
    evidence.find(rule, place, `is a compiled program (${name})${where}`);
    return unread('is machine code');
  }
  evidence.find(unknownBinary, place, 'is neither text nor a known format');
  return unread('is in no known format');
}
