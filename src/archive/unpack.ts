import { unpackTar as readTar, type TarHeader } from 'modern-tar';
import { invalidArchive, type UnpackBudget, type Unpacked, damagedArchive, type ArchiveEntry } from './entry.ts';
import { archiveFormat } from './format.ts';
import { inflate } from './inflate.ts';

/**
 * Opens a zip, tar or gzip file in memory, judging nothing. A gzip file that holds no tar has one entry, named `name`.
 * Throws `invalid_archive` or `too_large`.
 */
export async function unpack(bytes: Uint8Array, budget: UnpackBudget, name = 'content'): Promise<Unpacked> {
  const format = archiveFormat(bytes);
  if (format === 'zip') return (await import('./zip.ts')).unpackZip(bytes, budget);
  if (format === 'tar') return (await import('./unpack.ts')).unpackTar(bytes, budget);
  if (format !== 'gzip') throw invalidArchive('is not a zip, tar or gzip file');

  const { bytes: content, rest } = inflate('gzip', bytes, budget);
  const strays = rest.length > 0 ? [rest] : [];
  // The entries are charged in place of the stream that holds them; the rest of it, headers and padding, after them.
  budget.refund(content.length);
  if (archiveFormat(content) !== 'tar') {
    budget.admit(name, content.length);
    return { entries: [{ path: name, bytes: content, executable: false }], strays };
  }
  const before = budget.bytesLeft;
  try {
    return { entries: (await unpack(content, budget)).entries, strays };
  } finally {
    budget.spend(Math.max(content.length - (before - budget.bytesLeft), 0));
  }
}

/** The strict reading refuses a damaged header and data after the end, so a tar file has no strays. */
export async function unpackTar(bytes: Uint8Array, budget: UnpackBudget): Promise<Unpacked> {
  const admit = (header: TarHeader) => {
    if (header.type === 'directory') return false;
    budget.admit(header.name, header.size);
    return true;
  };
  const members = await readTar(bytes, { strict: true, filter: admit }).catch((error: unknown) => {
    throw damagedArchive(error);
  });

  const earlier = new Map<string, Uint8Array>();
  const entries = members.map(({ header, data }): ArchiveEntry => {
    const { name: path, type = 'file', linkname = '', mode = 0 } = header;
    if (type === 'symlink') return { path, bytes: Buffer.from(linkname), executable: false, link: true };
    const content = type === 'link' ? earlier.get(linkname) : type === 'file' ? (data ?? new Uint8Array()) : undefined;
    if (!content) {
      const unreadable = type === 'link' ? 'is a hard link to no file of the archive' : 'is not a plain file';
      return { path, bytes: new Uint8Array(), executable: false, unreadable };
    }
    if (type === 'link') budget.spend(content.length);
    earlier.set(path, content);
    return { path, bytes: content, executable: (mode & 0o100) !== 0 };
  });
  return { entries, strays: [] };
}
