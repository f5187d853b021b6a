import type { Grant } from '../grant/grant.ts';
import type { Verdict } from '../grant/level.ts';
import type { Policy } from '../policy/policy.ts';
import { isPinned, shownAddress, sourceFolder, type LockEntry, type Mode } from '../project/lock-entry.ts';
import type { Lock } from '../project/lock-file.ts';
import { Placements } from '../project/placements.ts';
import type { Scope } from '../project/scope.ts';
import type { EvaluationRecord } from '../protocol/evaluation.ts';
import type { Context } from '../settings/context.ts';
import { patchOf } from '../sources/adapt/adaptation.ts';
import { keepContent } from '../sources/content-cache.ts';
import type { Finding } from '../vet/report.ts';
import { obtainConsent, type ConsentRequest } from './consent.ts';
import { troubleOf, type HeldBack, type Trouble } from './held-back.ts';
import { withAllNeeded } from './needs/dependants.ts';
import { strandedAmong } from './needs/together.ts';
import { entryOf, type Candidate } from './plan/candidate.ts';
import { assertNamesFree, nameClashes } from './plan/name-clash.ts';
import { insideSourceError, type LockChange } from './plan/plan.ts';
import type { Changes } from './proposed-grant.ts';
import { recordReview, reviewCandidates, type Approved, type Review } from './review.ts';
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
  status: 'installed' | 'linked' | 'patched' | 'updated' | 'unchanged' | 'removed' | 'skipped' | 'failed';
  scope: Scope['kind'];
  /** Why it was skipped or failed. */
  reason?: string;
  /** Set if it was skipped while the rest of a whole source or update went ahead. */
  heldBack?: HeldBack;
  ruleTitles?: Trouble['ruleTitles'];
  path?: string;
  source?: string;
  ref?: string;
  commit?: string;
  digest?: string;
  /** Its patch file, from the root of the project or from the home folder. */
  patch?: string;
  /** The lock's `computedHash`. */
  hash?: string;
  agents?: string[];
  mode?: Mode;
  verdict?: Verdict;
  grant?: Grant;
  findings?: Finding[];
  needs?: Review['needs'];
  prerequisites?: Review['prerequisites'];
  signature?: Review['signature'];
  changes?: Changes;
  /** How an update did against the installed version, and the folder of the result files. */
  evaluation?: EvaluationRecord & { folder: string };
  /** Where replaced work was kept. */
  backups?: string[];
}

export interface UpdateTest {
  /**
   * Tries a skill that is updated, or that needs one which is, given its installed folder and all that was approved.
   * Its `reason` says why those updates must not be taken.
   */
  testUpdate?: (
    name: string,
    installed: string,
    all: (Review & Approved)[],
  ) => Promise<Pick<Outcome, 'reason' | 'evaluation'>>;
}

export interface InstallRequest extends ConsentRequest, WriteOptions, UpdateTest {
  scope: Scope;
  policy: Policy;
  /** The lock that the candidates were chosen from. */
  lock: Lock;
  candidates: readonly Candidate[];
  /** Skills to remove in the same transaction, given the lock at the moment of writing. */
  removals?: (lock: Lock) => string[];
}

/** The one way from bundles to disk: vet, consent, plan, commit. */
export async function installCandidates(context: Context, install: InstallRequest): Promise<Outcome[]> {
  const { scope, policy, lock, partial } = install;
  if (!partial) assertNamesFree(scope, lock, install.candidates);
  const clashes = nameClashes(scope, lock, install.candidates);
  const placements = new Placements(context, scope);
  for (const candidate of partial ? install.candidates : []) {
    const { name, skill, targets } = candidate;
    const home = sourceFolder(scope, skill.origin);
    const error = home && insideSourceError(name, home, placements.of(name, targets(lock.skills.get(name))));
    if (error) clashes.set(candidate, error);
  }
  const free = install.candidates.filter((candidate) => !clashes.has(candidate));
  const reviews = await reviewCandidates(context, scope, policy, lock, free);
  const decisions = await obtainConsent(context, policy, reviews, install);
  const { rejected, evaluations } = await testUpdates(install, placements, decisions.approved);
  const consented = reviews.flatMap((review, index) => {
    const approved = rejected.has(review.name) ? undefined : decisions.approved.get(review);
    return approved ? [{ candidate: free[index]!, review, approved }] : [];
  });
  const stranded = strandedAmong(
    lock,
    install.candidates,
    consented.map(({ candidate }) => candidate),
  );
  const going = consented.filter(({ candidate }) => !stranded.has(candidate));
  const candidates = going.map(({ candidate }) => candidate);

  const changesFor = (current: Lock): LockChange[] => {
    assertNamesFree(scope, current, candidates);
    const additions = going.flatMap(({ candidate, review, approved }): LockChange[] => {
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
            entry: entryOf(scope, candidate, earlier, approved.grant, review),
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
    for (const { candidate, review, approved } of going) recordReview(context, candidate, review, approved);
    for (const { skill, restoring } of candidates)
      if (!skill.origin.commit && !restoring) keepContent(context, skill.bundle);
  }
  const byName = new Map(reviews.map((review) => [review.name, review]));
  const skipConflicts = install.skipConflicts ?? partial;
  const isIdle = going.length === 0 && (partial || rejected.size > 0);
  const applied = isIdle ? [] : await applyChanges(context, scope, changesFor, { ...install, skipConflicts });
  return [
    ...applied.map((change): Outcome => ({
      ...outcomeOf(context, scope, change, byName.get(change.name)),
      ...evaluations.get(change.name),
      ...(partial && change.skipped && { heldBack: { code: 'local_work', flag: 'discard' } }),
    })),
    ...Array.from(decisions.held, ([{ name, report, changes }, trouble]) => ({
      ...describeEntry(scope, name, lock.skills.get(name)),
      ...heldOutcome(scope, name, trouble),
      verdict: report.verdict,
      findings: report.findings,
      changes,
    })),
    ...Array.from(rejected, ([name, reason]): Outcome => ({
      ...describeEntry(scope, name, lock.skills.get(name)),
      ...evaluations.get(name),
      status: 'skipped',
      reason,
    })),
    ...Array.from(stranded, ([{ name }, trouble]) => heldOutcome(scope, name, trouble)),
    ...Array.from(clashes, ([{ name }, error]) => heldOutcome(scope, name, troubleOf(error))),
  ];
}

/** Why each update stays out that fails its test, or that of a skill which needs it. Skills that were named stay out with it. */
async function testUpdates(
  { testUpdate, lock, partial, dryRun, candidates }: InstallRequest,
  placements: Placements,
  approvals: Map<Review, Approved>,
) {
  const failed = new Map<string, string>();
  const evaluations = new Map<string, Pick<Outcome, 'evaluation'>>();
  const all = testUpdate && !dryRun ? Array.from(approvals, ([review, approved]) => ({ ...review, ...approved })) : [];
  const updated = new Set(all.flatMap(({ name, changes }) => (changes ? name : [])));
  for (const [name, entry] of updated.size > 0 ? lock.skills : []) {
    const concerned = [...withAllNeeded(lock, [name], candidates)].filter((each) => updated.has(each));
    if (concerned.length === 0 || !isPinned(entry)) continue;
    const { reason, evaluation } = await testUpdate!(name, placements.of(name, entry)[0]!.path, all);
    if (evaluation) evaluations.set(name, { evaluation });
    if (!reason) continue;
    for (const each of concerned)
      failed.set(each, each === name ? reason : `it is held back with ${name}, which needs it: ${reason}`);
    if (partial) continue;
    const others = Array.from(
      approvals.keys(),
      (each) => [each.name, `it is updated only with ${concerned[0]}`] as const,
    );
    return { rejected: new Map([...others, ...failed]), evaluations };
  }
  return { rejected: failed, evaluations };
}

export function outcomeOf(
  context: Context,
  scope: Scope,
  { name, earlier, next, path, changed, skipped, backups }: Applied,
  review?: Review,
): Outcome {
  const entry = skipped || !next ? earlier : next.entry;
  const isUpdate = isPinned(earlier) && (earlier.digest !== next?.entry.digest || next.candidate.updating);
  return {
    ...describeEntry(scope, name, entry),
    status: skipped ? 'skipped' : !next ? 'removed' : !changed ? 'unchanged' : isUpdate ? 'updated' : 'installed',
    reason: skipped?.map((conflict) => describeConflict(context, conflict)).join('; '),
    path,
    verdict: review?.report.verdict,
    findings: review?.report.findings,
    needs: review?.needs,
    prerequisites: review?.prerequisites,
    signature: review?.signature,
    changes: review?.changes,
    backups,
  };
}

export function describeEntry(scope: Scope, name: string, entry: LockEntry | undefined): Omit<Outcome, 'status'> {
  const { source, ref, commit, digest, computedHash: hash, agents, mode, grant } = entry ?? {};
  const patch = entry && patchOf(entry)?.file;
  return {
    name,
    scope: scope.kind,
    source: shownAddress(source),
    ref,
    commit,
    digest,
    patch,
    hash,
    agents,
    mode,
    grant,
  };
}

export function heldOutcome(scope: Scope, name: string, { reason, ruleTitles, ...heldBack }: Trouble): Outcome {
  return { name, scope: scope.kind, status: 'skipped', reason, heldBack, ...(ruleTitles && { ruleTitles }) };
}
