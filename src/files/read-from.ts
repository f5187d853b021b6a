import { closeSync, openSync, readSync } from 'node:fs';
import { unless } from '../error.ts';

/** At most `most` bytes of a file, from an offset. None if there is no such file. */
export function readFrom(path: string, offset: number, most: number): Buffer {
  const descriptor = unless(['ENOENT', 'ENOTDIR'], () => openSync(path, 'r'));
  if (descriptor === undefined) return Buffer.alloc(0);
  try {
    const buffer = Buffer.allocUnsafe(most);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, most, offset));
  } finally {
    closeSync(descriptor);
  }
}
