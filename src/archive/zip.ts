import { crc32 } from 'node:zlib';
import { fromBufferPromise, getFileNameLowLevel, type Entry } from 'yauzl';
import { damagedArchive, invalidArchive, type ArchiveEntry, type UnpackBudget, type Unpacked } from './entry.ts';
import { asBuffer } from './format.ts';
import { inflateUpTo } from './inflate.ts';

const [stored, deflated] = [0, 8];
const largestDescriptor = 24;
const [typeBits, linkType] = [0o170000, 0o120000];

interface Listed {
  entry: Entry;
  path: string;
  start: number;
}

export async function unpackZip(bytes: Uint8Array, budget: UnpackBudget): Promise<Unpacked> {
  const buffer = asBuffer(bytes);
  const { listed, directoryStart, comment } = await readDirectory(buffer, budget);
  const unpacked: Unpacked = { entries: [], strays: comment.length > 0 ? [comment] : [] };
  let position = 0;
  const skipTo = (offset: number) => {
    // Entries that share their bytes are how a small archive becomes a huge one.
    if (offset < position) throw invalidArchive('has entries that overlap');
    if (offset - position > largestDescriptor) unpacked.strays.push(buffer.subarray(position, offset));
  };
  for (const item of listed.sort((a, b) => a.start - b.start)) {
    skipTo(item.entry.relativeOffsetOfLocalHeader);
    position = item.start + item.entry.compressedSize;
    const entry = readEntry(item, buffer.subarray(item.start, position), unpacked.strays);
    if (!entry.path.endsWith('/')) unpacked.entries.push(entry);
    else if (entry.bytes.length > 0) unpacked.strays.push(entry.bytes);
  }
  skipTo(directoryStart);
  return unpacked;
}

/** Lists and admits every entry before any is inflated. */
async function readDirectory(buffer: Buffer, budget: UnpackBudget) {
  try {
    const zip = await fromBufferPromise(buffer, { lazyEntries: true, decodeStrings: false });
    const directoryStart = Number(zip.readEntryCursor);
    const listed: Listed[] = [];
    for await (const entry of zip.eachEntry()) {
      // Many tools write UTF-8 names without saying so.
      const path = getFileNameLowLevel(0x800, entry.fileNameRaw, entry.extraFields, false);
      budget.admit(path, entry.uncompressedSize);
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      listed.push({ entry, path, start: fileDataStart });
    }
    return { listed, directoryStart, comment: Buffer.from(zip.comment) };
  } catch (error) {
    throw damagedArchive(error);
  }
}

function readEntry({ entry, path }: Listed, data: Buffer, strays: Uint8Array[]): ArchiveEntry {
  const mode = entry.externalFileAttributes >>> 16;
  const link = (mode & typeBits) === linkType;
  const file = { path, bytes: new Uint8Array(), executable: !link && (mode & 0o100) !== 0, ...(link && { link }) };
  if (entry.isEncrypted()) return { ...file, unreadable: 'is encrypted' };
  if (entry.compressionMethod !== stored && entry.compressionMethod !== deflated)
    return { ...file, unreadable: `uses compression method ${entry.compressionMethod}` };

  const content =
    entry.compressionMethod === stored || data.length === 0
      ? { bytes: data, rest: new Uint8Array() }
      : inflateUpTo('raw', data, entry.uncompressedSize);
  if (content?.bytes.length !== entry.uncompressedSize || crc32(content.bytes) !== entry.crc32)
    throw invalidArchive('is damaged: an entry does not match its size or checksum');
  if (content.rest.length > 0) strays.push(content.rest);
  return { ...file, bytes: content.bytes };
}
