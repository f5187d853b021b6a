import { statSync } from 'node:fs';
import { unless } from '../error.ts';
import { realPath, statOf } from '../files/read.ts';
import { expectedFingerprint, fingerprintOf, hashInstalled } from './installed-files.ts';
import type { PinnedEntry } from './lock-entry.ts';
import type { Placement } from './placements.ts';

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
