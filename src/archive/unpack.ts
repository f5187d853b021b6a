import { invalidArchive, type UnpackBudget, type Unpacked } from './entry.ts';
import { archiveFormat } from './format.ts';
import { inflate } from './inflate.ts';

/**
 * Opens a zip, tar or gzip file in memory, judging nothing. A gzip file that holds no tar has one entry, named `name`.
 * Throws `invalid_archive` or `too_large`.
 */
export async function unpack(bytes: Uint8Array, budget: UnpackBudget, name = 'content'): Promise<Unpacked> {
  const format = archiveFormat(bytes);
  if (format === 'zip') return (await import('./zip.ts')).unpackZip(bytes, budget);
  if (format === 'tar') return (await import('./tar.ts')).unpackTar(bytes, budget);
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
