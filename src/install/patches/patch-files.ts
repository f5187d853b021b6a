import { join } from 'node:path';
import { unless } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import type { Replacement } from '../../files/write-atomically.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { folderName } from '../../skill/names.ts';
import { patchOf, type LockedPatch } from '../../sources/adapt/adaptation.ts';
import { readLockedPatch } from '../../sources/adapt/patch.ts';
import type { LockChange } from '../plan/plan.ts';
import { assertOwnLinks } from '../transaction/confinement.ts';
import type { Swap } from '../transaction/transaction.ts';

/** Where a skill's patch is kept, from the scope's root. */
export function patchFileOf({ kind }: Scope, name: string): string {
  return `${kind === 'global' ? '.agents/' : ''}skill-patches/${folderName(name)}.patch`;
}

/** What a change does to its skill's patch file. One that goes, or that is not the locked one, is backed up. */
export async function planPatchFile(
  context: Context,
  scope: Scope,
  { earlier, next }: LockChange,
): Promise<{ swaps: Swap[]; files: Replacement[] }> {
  const [before, after] = [earlier && patchOf(earlier), next && patchOf(next.entry)];
  const [file, text] = [(after ?? before)?.file, next?.candidate.patchText];
  if (!file || (after && (text === undefined || isIntact(scope, after)))) return { swaps: [], files: [] };
  const path = join(scope.root, file);
  await assertOwnLinks(context, scope, path);
  const mustKeep = statOf(path) && !(after && before && isIntact(scope, before));
  return {
    swaps: mustKeep ? [{ path, occupied: true, keep: true }] : [],
    files: text === undefined ? [] : [{ path, text }],
  };
}

function isIntact({ root }: Scope, patch: LockedPatch): boolean {
  return unless(['invalid_patch', 'unsafe_path'], () => readLockedPatch(root, patch)) !== undefined;
}
