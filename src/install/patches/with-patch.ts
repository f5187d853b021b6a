import type { Policy } from '../../policy/policy.ts';
import { isPinned } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { patchOf } from '../../sources/adapt/adaptation.ts';
import type { Candidate } from '../plan/candidate.ts';
import { nameClashes } from '../plan/name-clash.ts';

/** A candidate with the patch that the lock has for it, if any. It throws `patch_conflict` or `invalid_patch`. */
export async function withPatch(
  context: Context,
  place: { scope: Scope; policy: Policy; lock: Lock },
  candidate: Candidate,
): Promise<Candidate> {
  const entry = place.lock.skills.get(candidate.name);
  const patch = entry && patchOf(entry);
  if (!patch || !isPinned(entry) || candidate.restoring || candidate.isPatchSettled) return candidate;
  // Another skill of that name is refused for its name.
  if (nameClashes(place.scope, place.lock, [candidate]).size > 0) return candidate;
  return (await import('./carry-patch.ts')).carryPatch(context, place, candidate, entry, patch);
}
