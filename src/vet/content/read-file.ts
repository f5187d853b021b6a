import { hasCode } from '../../error.ts';
import { sha256 } from '../../files/hash.ts';
import { formatBytes } from '../../text/wording.ts';
import type { FileRecord } from '../report.ts';
import { decodeText, typeOf, type FileType } from './file-type.ts';
import { extensionOf, languageNamed, promisesMedia } from './languages.ts';
import { checkStrings, readText } from './read-text.ts';
import { unreadable, type Item, type Outcome, type Reading } from './reading.ts';

const deepest = 4;
const large = 200 * 1024;

/** Reads one file by what its bytes show it to be, and accounts for it. A reader is loaded when it is first needed. */
export async function readFile(
  reading: Reading,
  item: Item,
  known: { hash?: string; outcome?: Outcome; type?: FileType },
): Promise<FileRecord> {
  const { path, bytes, executable, depth } = item;
  const type = known.type ?? typeOf(bytes);
  if (depth === 0 && bytes.length > large)
    reading.evidence.find('large-file', { file: path, line: 1 }, `is ${formatBytes(bytes.length)}`);
  const outcome =
    known.outcome ??
    (await readAs(reading, item, type).catch((error: unknown) => {
      if (!hasCode(error, 'invalid_archive', 'too_large')) throw error;
      return unreadable(reading.evidence, path, type.name, error.message.replace(/^the archive /, ''));
    }));
  return { path, size: bytes.length, sha256: known.hash ?? sha256(bytes), executable, ...outcome };
}

async function readAs(reading: Reading, item: Item, type: FileType): Promise<Outcome> {
  const { name, family } = type;
  if (family === 'text') return readText(reading, item, decodeText(item.bytes, type));
  if (item.depth >= deepest && ['archive', 'pdf', 'media'].includes(family))
    return unreadable(reading.evidence, item.path, name, `is nested in ${deepest} other files`);

  // An interpreter runs what it can of a script, and an agent reads what it can of Markdown, whatever else is in them.
  const extension = extensionOf(item.path);
  const isNamedText = item.path.includes('.') && (languageNamed(extension) || extension === 'md');
  const isScript = item.bytes[0] === 0x23 && item.bytes[1] === 0x21;
  if (isNamedText || isScript) await readText(reading, item, decodeText(item.bytes, type));

  if (family === 'archive') return (await import('./read-archive.ts')).readArchiveFile(reading, item, name);
  if (family === 'pdf') return (await import('./pdf/read-pdf.ts')).readPdf(reading, item);
  if (family === 'media') return (await import('./read-media.ts')).readMedia(reading, item, name);
  checkStrings(reading.evidence, item, 'text inside a binary file');
  return family === 'litter' ? { type: name, read: 'checked' } : accountForBinary(reading, item, type);
}

function accountForBinary({ evidence }: Reading, { path, hiddenIn }: Item, { name, family }: FileType): Outcome {
  const place = { file: path, line: 1 };
  const unread = (reason: string): Outcome => ({ type: name, read: 'unread', reason });
  if (family === 'bytecode' || /\.py[co]$/i.test(path)) {
    evidence.find('bytecode', place, `is compiled bytecode (${name})`);
    return unread('is bytecode');
  }
  if (family === 'sealed')
    return unreadable(evidence, path, name, `is in the ${name} format, which has no reader here`);
  if (family === 'native') {
    evidence.can('script', path, place);
    if (hiddenIn) evidence.find('code-in-document', place, `is a compiled program (${name}) inside ${hiddenIn}`);
    else
      evidence.find(
        promisesMedia(path) ? 'false-extension' : 'native-executable',
        place,
        `is a compiled program (${name})`,
      );
    return unread('is machine code');
  }
  evidence.find('unknown-binary', place, 'is neither text nor a known format');
  return unread('is in no known format');
}
