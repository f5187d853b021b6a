import { statSync } from 'node:fs';
import { unless } from '../error.ts';
import { realPath, statOf } from '../files/read.ts';
import { asCheckedOut } from './checked-out.ts';
import { expectedFingerprint, fingerprintOf, hashInstalled } from './installed-files.ts';
import { readCopy } from './installed-packages.ts';
import { alteredLitter, withLitterListed } from './litter.ts';
import type { PinnedEntry } from './lock-entry.ts';
import type { Placement } from './placements.ts';

export type Status =
  | 'ok'
  | 'modified'
  | 'missing'
  | 'disabled'
  | 'unmanaged'
  | 'patched'
  | 'linked'
  | 'revoked'
  | 'forbidden';

export interface PlacementStatus extends Placement {
  status: 'ok' | 'modified' | 'missing';
}

/** Whether a folder has the expected fingerprint; `undefined` if there is no such folder. */
export type Comparer = (folder: string, expected: string) => boolean | undefined;

export const rehash = (folder: string): string => fingerprintOf(hashInstalled(folder));

const compareByHash: Comparer = (folder, expected) =>
  isFolder(folder) ? readCopy(folder, (found) => found === expected).fingerprint === expected : undefined;

/** Compares each place where a pinned skill should stand with its entry. A link to the shared copy is as good as that copy. */
export function placementStatuses(
  entry: PinnedEntry,
  placements: readonly Placement[],
  compare = compareByHash,
): PlacementStatus[] {
  return placements.map((placement) => {
    const { path, link, isReduced } = placement;
    if (link && realPath(path) === placements[0]!.path) return { ...placement, status: 'ok' };
    // Readers do not hold the scope, so another command may take the folder away just now.
    const isSame = unless(['ENOENT'], () => {
      const pin = withLitterListed(path, entry);
      const expected = expectedFingerprint(pin, isReduced);
      let fits = compare(path, expected);
      const elsewhere = fits === false ? expectedFingerprint(asCheckedOut(path, pin), isReduced) : expected;
      if (elsewhere !== expected) fits = compareByHash(path, elsewhere);
      return fits && alteredLitter(path, pin.shippedLitter).length === 0;
    });
    const isEdited = isSame === false || (!isSame && !link && statOf(path)?.isFile());
    return { path, link, isReduced, status: isSame ? 'ok' : isEdited ? 'modified' : 'missing' };
  });
}

export function overallStatus(statuses: readonly PlacementStatus[]): PlacementStatus['status'] {
  return (['modified', 'missing'] as const).find((wanted) => statuses.some(({ status }) => status === wanted)) ?? 'ok';
}

/** Whether a path is a folder or a link to one. */
export function isFolder(path: string): boolean {
  return unless(['ENOTDIR', 'ELOOP'], () => statSync(path, { throwIfNoEntry: false }))?.isDirectory() ?? false;
}
