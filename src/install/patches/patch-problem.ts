import { hasCode } from '../../error.ts';
import type { LockEntry } from '../../project/lock-entry.ts';
import type { Scope } from '../../project/scope.ts';
import { patchOf } from '../../sources/adapt/adaptation.ts';
import { readLockedPatch } from '../../sources/adapt/patch.ts';

/** Why an entry's patch file would not restore it, if it has one. */
export function patchProblem({ root }: Scope, entry: LockEntry): string | undefined {
  const patch = patchOf(entry);
  try {
    if (patch) readLockedPatch(root, patch);
    return undefined;
  } catch (error) {
    if (!hasCode(error, 'invalid_patch', 'unsafe_path')) throw error;
    return error.message;
  }
}
