import { join } from 'node:path';
import { hasCode } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import type { LockEntry } from '../../project/lock-entry.ts';
import type { Scope } from '../../project/scope.ts';
import { patchOf } from '../../sources/adapt/adaptation.ts';
import { readLockedPatch } from '../../sources/adapt/patch.ts';
import { shellWord } from '../../text/wording.ts';
import { patchFileOf } from './patch-files.ts';

/** Why a skill's patch file and its entry disagree, if they do. The `skills` CLI and release 0.1.0 lose a patch as they update. */
export function patchProblem(scope: Scope, name: string, entry: LockEntry): string | undefined {
  const patch = patchOf(entry);
  const file = patchFileOf(scope, name);
  if (!patch && statOf(join(scope.root, file)))
    return `${file} is not applied; delete it, or run \`skillmoat patch ${shellWord(name)} --apply\``;
  try {
    if (patch) readLockedPatch(scope.root, patch);
    return undefined;
  } catch (error) {
    if (!hasCode(error, 'invalid_patch', 'unsafe_path')) throw error;
    return error.message;
  }
}
