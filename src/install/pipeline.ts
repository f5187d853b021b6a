import type { Grant } from '../grant/grant.ts';
import type { Verdict } from '../grant/level.ts';
import type { Policy } from '../policy/policy.ts';
import { isPinned, shownAddress, type LockEntry, type Mode } from '../project/lock-entry.ts';
import type { Lock } from '../project/lock-file.ts';
import type { Scope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { keepContent } from '../sources/content-cache.ts';
import type { Finding } from '../vet/report.ts';
import { obtainConsent, type Consent } from './consent.ts';
import { entryOf, type Candidate } from './plan/candidate.ts';
import { assertNamesFree } from './plan/name-clash.ts';
import type { LockChange } from './plan/plan.ts';
import { recordReview, reviewCandidates, type Changes, type Review } from './review.ts';
import {
  applyChanges,
  changedMeanwhile,
  describeConflict,
  type Applied,
  type WriteOptions,
} from './transaction/apply.ts';

/** What a command did, or under `dryRun` would do, to one skill. */
export interface Outcome {
  name: string;
  status: 'installed' | 'updated' | 'unchanged' | 'removed' | 'skipped' | 'failed';
  scope: Scope['kind'];
  /** Why it was skipped or failed. */
  reason?: string;
  path?: string;
  source?: string;
  ref?: string;
  commit?: string;
  digest?: string;
  /** The lock's `computedHash`. */
  hash?: string;
  agents?: string[];
  mode?: Mode;
  verdict?: Verdict;
  grant?: Grant;
  findings?: Finding[];
  changes?: Changes;
  /** Where replaced work was kept. */
  backups?: string[];
}

export interface InstallRequest extends Consent, WriteOptions {
  scope: Scope;
  policy: Policy;
  /** The lock that the candidates were chosen from. */
  lock: Lock;
  candidates: readonly Candidate[];
  /** Skills to remove in the same transaction, given the lock at the moment of writing. */
  removals?: (lock: Lock) => string[];
  /** How to go on without some refused skills. */
  without?: (names: string[]) => string;
}

/** The one way from bundles to disk: vet, consent, plan, commit. */
export async function installCandidates(context: Context, install: InstallRequest): Promise<Outcome[]> {
  const { scope, policy, lock, candidates } = install;
  assertNamesFree(scope, lock, candidates);
  const reviews = await reviewCandidates(context, scope, policy, lock, candidates);
  const approvals = await obtainConsent(context, policy, reviews, install, install.without);

  const changesFor = (current: Lock): LockChange[] => {
    assertNamesFree(scope, current, candidates);
    const additions = candidates.flatMap((candidate, index): LockChange[] => {
      const { name, restoring } = candidate;
      const [reviewed, earlier] = [lock.skills.get(name), current.skills.get(name)];
      if (restoring && !candidate.retargeting)
        return isPinned(earlier) && earlier.digest === reviewed?.digest
          ? [{ name, earlier, next: { candidate, entry: earlier } }]
          : [];
      if (earlier && ![reviewed?.digest, candidate.skill.bundle.digest].includes(earlier.digest))
        throw changedMeanwhile(name);
      if (!earlier && candidate.updating) return [];
      // The new grant was made from the reviewed one, and would undo a `grant` or `revoke` since.
      if (
        isPinned(earlier) &&
        earlier.digest === reviewed?.digest &&
        JSON.stringify(earlier.grant) !== JSON.stringify(reviewed.grant)
      )
        throw changedMeanwhile(name);
      return [
        {
          name,
          earlier,
          next: {
            candidate,
            entry: entryOf(scope, candidate, earlier, approvals[index]!.grant, reviews[index]!.report),
          },
        },
      ];
    });
    return [
      ...additions,
      ...(install.removals?.(current) ?? []).map((name) => ({ name, earlier: current.skills.get(name) })),
    ];
  };

  if (!install.dryRun) {
    reviews.forEach((review, index) => recordReview(context, candidates[index]!, review, approvals[index]!));
    for (const { skill, restoring } of candidates)
      if (!skill.origin.commit && !restoring) keepContent(context, skill.bundle);
  }
  const byName = new Map(reviews.map((review) => [review.name, review]));
  return (await applyChanges(context, scope, changesFor, install)).map((applied) =>
    outcomeOf(context, scope, applied, byName.get(applied.name)),
  );
}

export function outcomeOf(
  context: Context,
  scope: Scope,
  { name, earlier, next, path, changed, skipped, backups }: Applied,
  review?: Review,
): Outcome {
  const entry = skipped || !next ? earlier : next.entry;
  const isUpdate = isPinned(earlier) && earlier.digest !== next?.entry.digest;
  return {
    ...describeEntry(scope, name, entry),
    status: skipped ? 'skipped' : !next ? 'removed' : !changed ? 'unchanged' : isUpdate ? 'updated' : 'installed',
    reason: skipped?.map((conflict) => describeConflict(context, conflict)).join('; '),
    path,
    verdict: review?.report.verdict,
    findings: review?.report.findings,
    changes: review?.changes,
    backups,
  };
}

export function describeEntry(scope: Scope, name: string, entry: LockEntry | undefined): Omit<Outcome, 'status'> {
  const { source, ref, commit, digest, computedHash: hash, agents, mode, grant } = entry ?? {};
  return { name, scope: scope.kind, source: shownAddress(source), ref, commit, digest, hash, agents, mode, grant };
}
