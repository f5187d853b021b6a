import { hasCode } from '../../error.ts';
import { sha256 } from '../../files/hash.ts';
import { formatBytes } from '../../text/wording.ts';
import type { FileRecord, FileSummary } from '../report.ts';
import { largeFile, accountForBinary } from '../rules/files.ts';
import { unreadable } from '../rules/unreadable.ts';
import { decodeText, typeOf, type FileType } from './file-type.ts';
import { extensionOf, languageNamed } from './languages.ts';
import { checkStrings, readTextFile } from './read-text.ts';
import type { ScannedFile, BundleReader } from './reader.ts';

const maxNesting = 4;
const largeFileBytes = 200 * 1024;

/** Reads one file by what its bytes show it to be, and accounts for it. A reader is loaded when it is first needed. */
export async function readFile(
  reader: BundleReader,
  item: ScannedFile,
  known: { hash?: string; summary?: FileSummary },
): Promise<FileRecord> {
  const { path, bytes, executable, depth } = item;
  const type = typeOf(bytes);
  if (depth === 0 && bytes.length > largeFileBytes)
    reader.evidence.find(largeFile, { file: path, line: 1 }, `is ${formatBytes(bytes.length)}`);
  const summary =
    known.summary ??
    (await readAs(reader, item, type).catch((error: unknown) => {
      if (!hasCode(error, 'invalid_archive', 'too_large')) throw error;
      return unreadable(reader.evidence, path, type.name, error.message.replace(/^the archive /, ''));
    }));
  return { path, size: bytes.length, sha256: known.hash ?? sha256(bytes), executable, ...summary };
}

async function readAs(reader: BundleReader, item: ScannedFile, type: FileType): Promise<FileSummary> {
  const { name, family } = type;
  if (family === 'text') return readTextFile(reader, item, decodeText(item.bytes, type));
  if (item.depth >= maxNesting && ['archive', 'pdf', 'media'].includes(family))
    return unreadable(reader.evidence, item.path, name, `is nested in ${maxNesting} other files`);

  // An interpreter runs what it can of a script, and an agent reads what it can of Markdown, whatever else is in them.
  const extension = extensionOf(item.path);
  const isNamedText = item.path.includes('.') && (languageNamed(extension) || extension === 'md');
  const isScript = item.bytes[0] === 0x23 && item.bytes[1] === 0x21;
  if (isNamedText || isScript) await readTextFile(reader, item, decodeText(item.bytes, type));

  if (family === 'archive') return (await import('./read-archive.ts')).readArchiveFile(reader, item, name);
  if (family === 'pdf') return (await import('./pdf/read-pdf.ts')).readPdf(reader, item);
  if (family === 'media') return (await import('./read-media.ts')).readMedia(reader, item, name);
  checkStrings(reader.evidence, item, 'text inside a binary file');
  return family === 'litter' ? { type: name, read: 'checked' } : accountForBinary(reader.evidence, item, type);
}
