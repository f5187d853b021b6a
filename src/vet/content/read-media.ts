import { asBuffer } from '../../archive/format.ts';
import { count } from '../../text/wording.ts';
import type { TextRange } from '../prose/ranges.ts';
import type { FileRecord, FileSummary } from '../report.ts';
import { trailingData } from '../rules/files.ts';
import { unreadable } from '../rules/unreadable.ts';
import { typeOf } from './file-type.ts';
import { mediaEnd, pngChunks } from './media-end.ts';
import { checkStrings } from './read-text.ts';
import { inside, type ScannedFile, type BundleReader } from './reader.ts';

/** Cameras and editors leave a few bytes of their own behind. */
const mostStrayBytes = 256;

/** Checks a picture, font or recording for text in its metadata and for data after its end. Pixels are not looked at. */
export async function readMedia(reader: BundleReader, item: ScannedFile, format: string): Promise<FileSummary> {
  const file = asBuffer(item.bytes);
  const zip = zipWithin(file);
  const end = mediaEnd(format, file) ?? zip?.[0] ?? file.length;
  checkStrings(reader.evidence, { ...item, bytes: file.subarray(0, end || undefined) }, `text inside a ${format} file`);
  if (end === 0) return unreadable(reader.evidence, item.path, format, `starts as a ${format} file, but is damaged`);
  if (format === 'png') await checkPackedText(reader, item, file);

  // Unzip finds an archive inside a chunk as readily as one after the last.
  const strays = [...(zip && zip[0] < end ? [file.subarray(...zip)] : []), file.subarray(end)];
  const contents: FileRecord[] = [];
  for (const stray of strays) contents.push(...(await readStray(reader, item, stray, `a ${format} file`)));
  return { type: format, read: 'checked', ...(contents.length > 0 && { contents }) };
}

/** Reads bytes that are in a file but no part of its format. */
export async function readStray(
  reader: BundleReader,
  outer: ScannedFile,
  bytes: Uint8Array,
  where: string,
): Promise<FileRecord[]> {
  if (bytes.every((byte) => byte === 0 || byte === 10 || byte === 13 || byte === 32)) return [];
  const place = { file: outer.path, line: 1 };
  reader.evidence.find(trailingData, place, `has ${count(bytes.length, 'byte')} that are no part of ${where}`);
  const stray = inside(outer, 'extra-bytes', bytes, where);
  reader.budget.admit(stray.path, bytes.length);
  checkStrings(reader.evidence, stray, `text added to ${where}`);
  return typeOf(bytes).family === 'binary' && bytes.length <= mostStrayBytes ? [] : [await reader.read(stray)];
}

/** Unzip looks for a directory in the last 64 KB of whatever it is given. */
function zipWithin(file: Buffer): TextRange | undefined {
  const closing = file.indexOf('PK\x05\x06', -66_000);
  const start = closing >= 0 && file.includes('PK\x01\x02') ? file.indexOf('PK\x03\x04') : -1;
  return start < 0 ? undefined : [start, closing + 22];
}

async function checkPackedText({ evidence, budget }: BundleReader, { path }: ScannedFile, file: Buffer): Promise<void> {
  for (const { name, data } of pngChunks(file)) {
    if (name !== 'zTXt' && name !== 'iTXt') continue;
    const afterKeyword = data.indexOf(0) + 1;
    if (name === 'iTXt' && data[afterKeyword] !== 1) continue;
    const start = name === 'zTXt' ? afterKeyword + 1 : data.indexOf(0, data.indexOf(0, afterKeyword + 2) + 1) + 1;
    budget.admit(path, 0);
    const { bytes } = (await import('../../archive/inflate.ts')).inflate('zlib', data.subarray(start), budget);
    checkStrings(evidence, { path, bytes }, 'compressed text inside a png file');
  }
}
