import { join } from 'node:path';
import { statOf } from '../../files/read.ts';
import type { AccountSkill } from '../../protocol/account.ts';
import type { Bundle } from '../../skill/bundle.ts';

export interface Overtaken {
  /** `behind` holds nothing new. A `conflict` may hold edits, but not of the newest version. */
  status: 'behind' | 'conflict';
  reason: string;
}

/**
 * Why uploading a folder would undo what was done to the account elsewhere, if it would.
 * `versions` are the account's, newest first, and `base` is the folder's digest in `Bases`.
 */
export function overtaken(
  { folder, draft, base }: { folder: string; draft: Bundle; base: string | undefined },
  versions: readonly AccountSkill[],
): Overtaken | undefined {
  const [newest] = versions;
  if (!newest) {
    if (base !== draft.digest) return undefined;
    return { status: 'behind', reason: 'it has left your account; `account push` puts it back' };
  }
  if (newest.digest === draft.digest) return undefined;
  const same = versions.find(({ digest }) => digest === draft.digest);
  if (same)
    return { status: 'behind', reason: `this is version ${same.version}, and your account has ${newest.version}` };
  // With no record, only a later edit of a skill that has one version cannot be missing another.
  if (base ? base === newest.digest : versions.length === 1 && isEditedSince(folder, draft, newest.createdAt))
    return undefined;
  return {
    status: 'conflict',
    reason: `it may lack what is in version ${newest.version}; ${conflictHint(newest.name)}`,
  };
}

export function conflictHint(name: string): string {
  return `compare it with \`account pull ${name} DIR\`, then \`account push --replace\` it`;
}

function isEditedSince(folder: string, { files }: Bundle, time: string): boolean {
  return files.some(({ path }) => (statOf(join(folder, path))?.mtimeMs ?? 0) >= Date.parse(time) - clockSlackMs);
}

/** A file's time is coarser than the server's clock. */
const clockSlackMs = 20;
