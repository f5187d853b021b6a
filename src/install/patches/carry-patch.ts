import { SkillmoatError } from '../../error.ts';
import { limitsOf, type Policy } from '../../policy/policy.ts';
import type { PinnedEntry } from '../../project/lock-entry.ts';
import type { Scope } from '../../project/scope.ts';
import { scopedCommand } from '../../project/scoped-command.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { assertWithinLimits } from '../../skill/limits.ts';
import { applyPatch } from '../../skill/patch/apply-patch.ts';
import type { LockedPatch } from '../../sources/adapt/adaptation.ts';
import { patchedOrThrow, readLockedPatch, withEdits } from '../../sources/adapt/patch.ts';
import { listSome } from '../../text/wording.ts';
import type { Candidate } from '../plan/candidate.ts';
import { mergeBundles } from '../plan/merge.ts';
import { pinnedFiles, unpatched } from './unpatched.ts';

/** A new version of a patched skill, with the patch merged in and written anew. It throws at a conflict. */
export async function carryPatch(
  context: Context,
  place: { scope: Scope; policy: Policy },
  candidate: Candidate,
  entry: PinnedEntry,
  patch: LockedPatch,
): Promise<Candidate> {
  const { name, skill } = candidate;
  const edits = readLockedPatch(place.scope.root, patch);
  const base =
    skill.bundle.digest === patch.from ? undefined : await pinnedFiles(context, place, name, unpatched(entry));
  // Without the old version there is no merge, but the hunks may still fit.
  const merged: Bundle | { conflicts: string[] } = base
    ? await mergeBundles(context, name, base, patchedOrThrow(base, edits, patch.file), skill.bundle)
    : applyPatch(skill.bundle, edits);
  if ('conflicts' in merged) {
    const drop = scopedCommand(place.scope.kind, 'patch', name, '--drop');
    throw new SkillmoatError(
      'patch_conflict',
      `${patch.file} conflicts with the new version in ${listSome(merged.conflicts)}`,
      {
        hint: `nothing was touched; run \`${drop}\`, update, and make the edit again`,
      },
    );
  }
  assertWithinLimits(merged.files, limitsOf(place.policy), name);
  const carried = withEdits(skill, merged, patch.file);
  if (!carried.patchText)
    context.warn(`the new version of ${name} has all that ${patch.file} did, so that goes with the update`);
  return { ...candidate, ...carried, isPatchSettled: true };
}
