import { hasCode, SkillmoatError } from '../../error.ts';
import { installCandidates } from '../../install/pipeline.ts';
import { installedBundle } from '../../install/plan/locked-bundles.ts';
import { consentLevels, type Review } from '../../install/review.ts';
import { settledLock } from '../../install/transaction/transaction.ts';
import type { Policy } from '../../policy/policy.ts';
import { isPinned } from '../../project/lock-entry.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import type { SkillChange } from '../../protocol/link/skills.ts';
import type { Context } from '../../settings/context.ts';
import { executablesOf } from '../../skill/digest.ts';
import { previewedCandidates } from './candidates.ts';
import type { PreviewedSkill } from './previewed.ts';

/** A previewed skill, and how far its findings were approved. */
export interface ApprovedPreview extends PreviewedSkill {
  accept?: boolean;
  force?: boolean;
}

interface InstalledCopy {
  change: SkillChange;
  /** Each folder that now holds the skill, or one that it needs. */
  folders: string[];
  /** The skill's, then those of the skills that come with it. None if nothing changed. */
  reviews: Review[];
}

/** Installs a plain copy for one agent, with its provenance file, the way that `add` does. */
export async function installCopy(
  context: Context,
  { scope, policy, agent }: { scope: Scope; policy: Policy; agent: string },
  { accept, force, ...previewed }: ApprovedPreview,
): Promise<InstalledCopy> {
  const locked = { scope, policy, lock: await settledLock(context, scope) };
  const candidates = await previewedCandidates(context, locked, agent, previewed);
  const [{ name, skill }] = candidates;
  const { bundle, origin } = skill;
  const earlier = locked.lock.skills.get(name);
  const folders = candidates.flatMap((each) =>
    new Placements(context, scope)
      .of(each.name, each.targets(locked.lock.skills.get(each.name)))
      .map(({ path }) => path),
  );
  const changeOf = (action: SkillChange['action']) =>
    ({ action, name, commit: origin.commit!, digest: bundle.digest, pullRequest: null }) satisfies SkillChange;

  if (
    candidates.length === 1 &&
    isPinned(earlier) &&
    earlier.digest === bundle.digest &&
    earlier.agents.includes(agent)
  ) {
    const copies = await Promise.all(folders.map((folder) => installedBundle(folder, earlier)));
    const modes = String(executablesOf(bundle.files));
    if (copies.every((copy) => copy && String(executablesOf(copy.files)) === modes))
      return { change: changeOf('unchanged'), folders, reviews: [] };
  }

  let reviews: Review[] = [];
  const [outcome] = await installCandidates(context, {
    ...locked,
    candidates: candidates.map((each) => ({ ...each, joinsByUpdate: earlier && !locked.lock.skills.has(each.name) })),
    yes: true,
    accept,
    force,
    onReview: (shown) => void (reviews = shown),
  }).catch((error: unknown) => Promise.reject(forThePage(error, reviews)));
  return { change: changeOf(outcome!.status === 'updated' ? 'updated' : 'installed'), folders, reviews };
}

/** The same refusal with no word of flags, and with the approval that would do. */
export function forThePage(error: unknown, reviews: Review[] = []): unknown {
  if (hasCode(error, 'local_work'))
    return new SkillmoatError(error.code, error.message, { hint: "that is someone's own work; remove it there first" });
  const [review] = reviews.toSorted((a, b) => consentLevels.indexOf(b.need) - consentLevels.indexOf(a.need));
  if (!hasCode(error, 'not_approved') || !review) return error;
  const { need, reasons } = review;
  const refusal = new SkillmoatError(error.code, error.message, { kind: 'refused', hint: `install it with "${need}"` });
  return Object.assign(refusal, { details: { need, reasons } });
}

export function removal(name: string): SkillChange {
  return { action: 'removed', name, commit: null, digest: null, pullRequest: null };
}
