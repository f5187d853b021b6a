import { statSync } from 'node:fs';
import { unless } from '../error.ts';
import { keyOf, sha256 } from '../files/hash.ts';
import { realPath, statOf } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { readCachedJson, writeCached } from '../sources/cache-file.ts';
import { expectedFingerprint, fingerprintOf, hashInstalled, listInstalled } from './installed-files.ts';
import type { PinnedEntry } from './lock-entry.ts';
import type { Placement } from './placements.ts';
import type { Scope } from './scope.ts';

export type Status = 'ok' | 'modified' | 'missing' | 'disabled' | 'unmanaged';

export interface PlacementStatus extends Placement {
  status: 'ok' | 'modified' | 'missing';
}

export type Fingerprinter = (folder: string) => string;

export const rehash: Fingerprinter = (folder) => fingerprintOf(hashInstalled(folder));

/** Compares each place where a pinned skill should stand with its entry. A link to the shared copy is as good as that copy. */
export function placementStatuses(
  entry: PinnedEntry,
  placements: readonly Placement[],
  fingerprint: Fingerprinter = rehash,
): PlacementStatus[] {
  return placements.map((placement) => {
    const { path, link, forEve } = placement;
    if (link && realPath(path) === placements[0]!.path) return { ...placement, status: 'ok' };
    if (!isFolder(path)) return { ...placement, status: statOf(path)?.isFile() && !link ? 'modified' : 'missing' };
    // Readers do not hold the scope, so another command may take the folder away just now.
    const found = unless(['ENOENT'], () => fingerprint(path));
    return {
      ...placement,
      status: !found ? 'missing' : found === expectedFingerprint(entry, forEve) ? 'ok' : 'modified',
    };
  });
}

export function overallStatus(statuses: readonly PlacementStatus[]): PlacementStatus['status'] {
  return (['modified', 'missing'] as const).find((wanted) => statuses.some(({ status }) => status === wanted)) ?? 'ok';
}

/** Whether a path is a folder or a link to one. */
export function isFolder(path: string): boolean {
  return unless(['ENOTDIR', 'ELOOP'], () => statSync(path, { throwIfNoEntry: false }))?.isDirectory() ?? false;
}

/** A file changed this recently could change again within its timestamp's precision. */
const settlingMs = 2000;

/** Runs an action with a fingerprinter that rehashes a folder only if a size, time or inode in it changed. */
export function withStatCache<T>(context: Context, scope: Scope, action: (fingerprint: Fingerprinter) => T): T {
  const name = `status/${keyOf(scope.lockPath)}`;
  const known = (readCachedJson(context, name) ?? {}) as Record<string, string>;
  const seen: Record<string, string> = {};
  let learned = false;
  const result = action((folder) => {
    const files = listInstalled(folder);
    let signature = folder;
    for (const { path, stats } of files)
      signature += `\0${path}\0${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`;
    const key = sha256(signature);
    if (known[key]) return (seen[key] = known[key]);
    const settled = Date.now() - settlingMs;
    const fingerprint = fingerprintOf(hashInstalled(folder, files));
    if (files.every(({ stats }) => stats.ctimeMs < settled)) [seen[key], learned] = [fingerprint, true];
    return fingerprint;
  });
  if (learned) writeCached(context, name, JSON.stringify(seen));
  return result;
}
