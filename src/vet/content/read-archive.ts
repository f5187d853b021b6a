import { posix } from 'node:path';
import type { ArchiveEntry } from '../../archive/entry.ts';
import { containedPath } from '../../archive/read-archive.ts';
import { unpack } from '../../archive/unpack.ts';
import { quote } from '../evidence.ts';
import type { FileRecord, FileSummary } from '../report.ts';
import { unsafeArchivePath } from '../rules/files.ts';
import { unreadable } from '../rules/unreadable.ts';
import { promisesMedia } from './languages.ts';
import { readStray } from './read-media.ts';
import { isDocument, readDocumentPart } from './read-office.ts';
import { inside, type ScannedFile, type BundleReader } from './reader.ts';

/** Reads everything in a zip, tar, gzip or Office file, and the bytes between its entries. */
export async function readArchiveFile(reader: BundleReader, item: ScannedFile, format: string): Promise<FileSummary> {
  const name = posix.basename(item.path).replace(/\.gz$|(?<=\.svg)z$/i, '');
  const { entries, strays } = await unpack(item.bytes, reader.budget, name);
  const isOffice = isDocument(entries);
  const disguise = isOffice ? 'a document' : promisesMedia(item.path) ? `an archive named ${quote(name)}` : undefined;
  const hiddenIn = item.hiddenIn ?? disguise;

  const contents: FileRecord[] = [];
  for (const entry of entries) {
    const inner = { ...inside(item, entry.path, entry.bytes, hiddenIn), executable: entry.executable };
    const summary =
      accountFor(reader, inner, entry) ?? (isOffice ? readDocumentPart(reader.evidence, inner) : undefined);
    contents.push(await reader.read(inner, summary));
  }
  for (const stray of strays) contents.push(...(await readStray(reader, item, stray, `a ${format} file`)));
  return { type: isOffice ? 'office' : format, read: 'parsed', contents };
}

/** Checks where an entry would be unpacked, and accounts for one that has no content to read. */
function accountFor({ evidence }: BundleReader, { path }: ScannedFile, entry: ArchiveEntry): FileSummary | undefined {
  const place = { file: path, line: 1 };
  if (containedPath(entry.path) === undefined) evidence.find(unsafeArchivePath, place, 'lies outside the folder');
  if (entry.unreadable) return unreadable(evidence, path, 'unknown', entry.unreadable);
  if (!entry.link) return undefined;
  const target = Buffer.from(entry.bytes.subarray(0, 4096)).toString();
  const resolved = target.startsWith('/') ? target : posix.join(posix.dirname(entry.path), target);
  if (containedPath(resolved) === undefined) evidence.find(unsafeArchivePath, place, `links to ${quote(target)}`);
  return { type: 'link', read: 'checked' };
}
