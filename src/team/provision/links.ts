import { readlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { statOf } from '../../files/read.ts';
import { expectedFingerprint } from '../../project/installed-files.ts';
import { isPinned, type LockEntry } from '../../project/lock-entry.ts';
import { rehash } from '../../project/status.ts';

/** Whether a link to an account skill may stand at a path. Even an identical copy there is someone's own. */
export function mayLink(path: string, copy: string, earlier: LockEntry | undefined): boolean {
  const stats = statOf(path);
  if (!stats) return true;
  if (stats.isSymbolicLink()) return resolve(dirname(path), readlinkSync(path)) === copy;
  // On a disk without links, a copy was put in the link's place.
  const wasMade = isPinned(earlier) && earlier.links?.includes(path);
  return Boolean(wasMade && stats.isDirectory() && rehash(path) === expectedFingerprint(earlier));
}
