export type ArchiveFormat = 'zip' | 'tar' | 'gzip';

/** Tells an archive by its first bytes, whatever it is named. */
export function archiveFormat(bytes: Uint8Array): ArchiveFormat | undefined {
  const head = asBuffer(bytes).toString('latin1', 0, 512);
  if (/^PK(?:\x03\x04|\x05\x06)/.test(head)) return 'zip';
  if (head.startsWith('\x1f\x8b\x08')) return 'gzip';
  return head.length === 512 && head.includes('\0') && hasTarChecksum(head) ? 'tar' : undefined;
}

/** The same memory, with the methods of a `Buffer`. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The oldest tar format has no magic word, but every one sums its header with the checksum's own place as spaces. */
function hasTarChecksum(header: string): boolean {
  let sum = 0;
  for (let index = 0; index < 512; index++) sum += index >= 148 && index < 156 ? 32 : header.charCodeAt(index);
  return sum === parseInt(header.slice(148, 156), 8);
}
