import { readUnchecked, writeInBackground } from '../../../cache/cache-file.ts';
import { sha256 } from '../../../files/hash.ts';
import { fitsId, type GitObject } from '../../../git/object-reader.ts';
import type { Context } from '../../../settings/context.ts';

/** Below this, git hands blobs over about as fast as a file is read. */
const leastBytes = 256 * 1024;

/** Keeps blobs that are read together, as a large skill's are, so that git need not inflate them again: their sizes, then their bytes. */
export function keepUnpacked(context: Context, blobs: readonly GitObject[]): void {
  const sizes = Uint32Array.from(blobs, ({ bytes }) => bytes.length);
  if (sizes.reduce((sum, size) => sum + size, 0) < leastBytes) return;
  writeInBackground(context, nameOf(blobs.map(({ id }) => id)), [
    Buffer.from(sizes.buffer),
    ...blobs.map(({ bytes }) => bytes),
  ]);
}

/** What `keepUnpacked` kept, if each blob still fits its id. */
export function unpackedBlobs(context: Context, ids: readonly string[]): GitObject[] | undefined {
  const content = readUnchecked(context, nameOf(ids));
  let at = 4 * ids.length;
  if (!content || content.length < at) return undefined;
  const sizes = new Uint32Array(new Uint8Array(content.subarray(0, at)).buffer);
  const blobs = ids.map((id, index) => ({ id, type: 'blob', bytes: content.subarray(at, (at += sizes[index]!)) }));
  return blobs.every(fitsId) ? blobs : undefined;
}

function nameOf(ids: readonly string[]): string {
  return `unpacked/${sha256(ids.join())}`;
}
