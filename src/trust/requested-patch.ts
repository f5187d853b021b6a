import type { PinnedEntry } from '../project/lock-entry.ts';
import type { Context } from '../settings/context.ts';
import { patchOf } from '../sources/adapt/adaptation.ts';
import { readApproval } from './approvals.ts';
import { approvedDigest } from './locked-grant.ts';

/** The file of an entry's patch, if nobody on this machine has approved what it gives. */
export function requestedPatch(context: Context, entry: PinnedEntry): string | undefined {
  const patch = patchOf(entry);
  return patch && !readApproval(context, approvedDigest(entry)).patch ? patch.file : undefined;
}
