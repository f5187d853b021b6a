import { describeProblem } from '../agents/manifest-problems.ts';
import { except, isAct } from '../grant/capability.ts';
import { capabilitiesOf, type Grant } from '../grant/grant.ts';
import { addFindings, applyPolicy } from '../policy/apply-policy.ts';
import { limitsLicences, type Policy } from '../policy/policy.ts';
import type { SignatureCheck } from '../policy/signer-trust.ts';
import { isPinned, type LockEntry, type PinnedEntry } from '../project/lock-entry.ts';
import type { Lock } from '../project/lock-file.ts';
import { Placements } from '../project/placements.ts';
import type { Scope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { manifestOf, type Bundle } from '../skill/bundle.ts';
import { releaseOf, type Release } from '../skill/release.ts';
import type { Signature, Signer } from '../skill/signature/signature.ts';
import type { Adaptation } from '../sources/adapt/adaptation.ts';
import { cachedReport } from '../sources/report-cache.ts';
import { sourceNamesOf, upstreamNamesOf } from '../sources/source-policy.ts';
import type { Needs, Origin } from '../sources/source.ts';
import { readApproval, recordApproval, recordPatchApproval } from '../trust/approvals.ts';
import { innerSkillsOf } from '../trust/inner-skills.ts';
import { licenceOnEntry } from '../trust/licence-facts.ts';
import { obstaclesTo, type Obstacle, type SkillFacts } from '../trust/obstacles.ts';
import { readRevocations } from '../trust/revocations.ts';
import { scanMany } from '../trust/scan-many.ts';
import { recordSignatures } from '../trust/signature-records.ts';
import { checkSignatures } from '../trust/signatures.ts';
import type { Report } from '../vet/report.ts';
import { prerequisiteChecker, type CheckedPrerequisite } from './needs/machine/check-prerequisites.ts';
import type { ShownPatch } from './patches/shown-patch.ts';
import { adaptationFor, lockedOrigin, type Candidate } from './plan/candidate.ts';
import { lockedBundles } from './plan/locked-bundles.ts';
import { doubtfulMove } from './plan/namesakes.ts';
import {
  installedDigestOf,
  proposeGrant,
  type ReviewBaseline,
  type Reviewed,
  type ProposedGrant,
} from './proposed-grant.ts';

/** The least flag that approves something: none, `-y`, `--accept` or `--force`. */
export const consentLevels = ['nothing', 'yes', 'accept', 'force'] as const;

export type ConsentLevel = (typeof consentLevels)[number];

/** What a person is asked to approve for one skill. */
export interface Review extends ProposedGrant {
  name: string;
  description: string;
  release?: Release;
  /** Its source's licence, where it states none itself and that was looked up. */
  inheritedLicence?: string;
  origin: Origin;
  needs?: Needs;
  /** What was done to its files before the scan. */
  adaptation?: Adaptation;
  patch?: ShownPatch;
  bundle: Bundle;
  /** Absent if it is unsigned. */
  signature?: SignatureCheck;
  /** Whom its lock entry will name. */
  signer?: Signer;
  /** How that differs from whom it names now, as a sentence. */
  signerChange?: string;
  /** To be remembered for the installed copy. */
  signatures?: Signature[];
  /** The agents that it would be installed for. */
  agents: readonly string[];
  /** The programs, packages, variables and MCP servers that it needs on the machine. */
  prerequisites?: CheckedPrerequisite[];
  /** With policy applied. */
  report: Report;
  need: ConsentLevel;
  /** Why `-y` is not enough. */
  reasons: string[];
  /** Why policy refuses it whatever the flags. */
  refusals: string[];
  warnings: string[];
  estimatedCostUsd?: number;
}

/** Scans each candidate and works out what approving it takes. */
export async function reviewCandidates(
  context: Context,
  scope: Scope,
  policy: Policy,
  lock: Lock,
  candidates: readonly Candidate[],
): Promise<Review[]> {
  const replaced = candidates.flatMap(({ name, skill }): [string, PinnedEntry][] => {
    const entry = lock.skills.get(name);
    return isPinned(entry) && entry.digest !== skill.bundle.digest ? [[name, entry]] : [];
  });
  const oldBundles = await lockedBundles(context, scope, policy, replaced);
  const before = new Map(replaced.map(([name], index) => [name, oldBundles[index]]));
  const revoked = readRevocations(context);
  const placements = new Placements(context, scope);
  const check = prerequisiteChecker(
    context,
    candidates.flatMap(({ skill, restoring }) => (restoring ? [] : skill.bundle)),
  );

  const reviews: Review[] = [];
  const progress = ({ name }: Candidate) =>
    context.progress(`Scanning ${name} (${reviews.length + 1} of ${candidates.length})`);
  if (candidates[0]) progress(candidates[0]);
  for await (const [candidate, report] of scanMany(context, candidates, ({ skill }) => skill.bundle)) {
    const [earlier, oldBundle] = [lock.skills.get(candidate.name), before.get(candidate.name)];
    const review = await reviewSkill(context, { scope, policy, revoked, earlier, oldBundle }, candidate, report);
    const folder = () => placements.of(candidate.name, candidate.targets(earlier))[0]!.path;
    if (review.need !== 'nothing')
      review.prerequisites = await check(candidate.skill.bundle, review.report.capabilities, folder);
    const next = candidates[reviews.push(review)];
    if (next) progress(next);
  }
  return reviews;
}

export async function reviewSkill(
  context: Context,
  background: ReviewBaseline,
  candidate: Reviewed,
  scanned?: Report,
): Promise<Review> {
  const { scope, policy, revoked, earlier } = background;
  const { name, skill, restoring } = candidate;
  const signed = await checkSignatures(context, { ...background, root: scope.root }, skill);
  const report = applyPolicy(
    addFindings(scanned ?? (await cachedReport(context, skill.bundle)), signed.findings),
    policy,
  );
  const { grant, offered, requested, changes } = await proposeGrant(context, background, candidate, report);
  const isLocked = earlier?.digest === report.digest;
  const patch = adaptationFor(candidate, earlier)?.patch;
  const facts: SkillFacts = {
    report,
    grant,
    approved: isLocked && report.verdict !== 'pass' ? readApproval(context, installedDigestOf(candidate)) : undefined,
    sourceDigest: skill.adaptation?.sourceDigest ?? (isLocked ? earlier.sourceDigest : undefined),
    names: [name, skill.name],
    licence: limitsLicences(policy) ? await licenceOnEntry(skill, isLocked) : undefined,
    innerSkills: await innerSkillsOf(policy, skill.bundle.files),
    patch,
    unpatchedDigests: patch && [patch.from],
    sourceNames: policy.length > 0 ? sourceNamesOf(skill.origin, scope.root) : undefined,
    upstreamNames: upstreamNamesOf(skill.origin, scope.root),
    entering: restoring ? undefined : isLocked ? { origin: skill.origin } : skill,
    requested: isLocked ? requested : [],
    gains: changes?.capabilities.added,
    lifted: changes?.lifted,
    signatureRefusals: signed.refusals,
    signerChange: signed.change,
  };
  const move = candidate.updating && earlier && doubtfulMove(earlier, background.oldBundle, skill);
  const obstacles = [
    ...obstaclesTo(facts, policy, revoked),
    ...movedTag(earlier, skill.origin),
    ...consentToNeeds(candidate),
    ...(move ? [{ flag: 'accept' as const, reason: move }] : []),
  ];
  const isNewPatch = patch && !readApproval(context, installedDigestOf(candidate)).patch;
  const need = obstacles.find(({ flag }) => flag)?.flag ?? (restoring && !isNewPatch ? 'nothing' : 'yes');
  return {
    name,
    ...(need === 'nothing' && offered.length === 0 ? { description: '', warnings: [] } : describe(candidate, earlier)),
    origin: lockedOrigin(scope, skill.origin),
    needs: skill.needs,
    adaptation: skill.adaptation,
    patch: patch && (await import('./patches/shown-patch.ts')).shownPatch(scope, patch, candidate.patchText),
    bundle: skill.bundle,
    signature: signed.check,
    signer: signed.signer,
    signerChange: signed.change,
    signatures: signed.found,
    agents: candidate.targets?.(earlier).agents ?? [],
    report,
    grant,
    offered,
    requested,
    need,
    reasons: obstacles.flatMap(({ flag, reason }) => (flag ? reason : [])),
    refusals: obstacles.flatMap(({ flag, reason }) => (flag ? [] : reason)),
    changes,
  };
}

/** What came of a review that was not refused. */
export interface Approved {
  grant: Grant;
  /** `--accept` or a person's confirmation approved it, so what it `offered` is approved too. */
  accepted: boolean;
}

/** What it takes to put an approved skill to work. */
export type ReviewedSkill = Approved & Pick<Review, 'name' | 'bundle' | 'report' | 'needs'>;

/** Keeps a person's yes to a review. */
export function recordReview(context: Context, candidate: Candidate, review: Review, approved: Approved): void {
  const { need, report, offered, requested, changes } = review;
  const { signatures, origin, adaptation } = review;
  const digests = signatures && [report.digest, installedDigestOf(candidate), adaptation?.patch?.from ?? report.digest];
  for (const digest of new Set(digests)) recordSignatures(context, origin, digest, signatures!);
  if (need === 'nothing' && !approved.accepted) return;
  const granted = capabilitiesOf(approved.grant);
  const withheld = [...(changes ? requested : []), ...(approved.accepted ? [] : offered.filter(isAct))];
  const capabilities = except([...granted, ...(changes ? [] : requested)], withheld);
  recordApproval(context, installedDigestOf(candidate), capabilities, report);
  if (review.patch) recordPatchApproval(context, installedDigestOf(candidate));
}

function consentToNeeds({ skill: { needs }, joinsByUpdate, plugin }: Reviewed): Pick<Obstacle, 'flag' | 'reason'>[] {
  const joining = `the update of ${plugin ?? needs?.neededBy?.name} adds this skill; name that one to accept both`;
  const reasons = [joinsByUpdate && joining, needs?.awaitsConsent];
  return reasons.flatMap((reason) => (reason ? { flag: 'accept', reason } : []));
}

function movedTag(earlier: LockEntry | undefined, { ref, commit }: Origin): Pick<Obstacle, 'flag' | 'reason'>[] {
  if (earlier?.refType !== 'tag' || earlier.ref !== ref || earlier.commit === commit) return [];
  return [
    {
      flag: 'accept',
      reason: `the tag ${ref} was moved from ${earlier.commit?.slice(0, 7)} to ${commit?.slice(0, 7)}`,
    },
  ];
}

function describe(
  { skill }: Reviewed,
  earlier: LockEntry | undefined,
): Pick<Review, 'description' | 'release' | 'inheritedLicence' | 'warnings' | 'estimatedCostUsd'> {
  const manifest = manifestOf(skill.bundle);
  const { description = '', problems, estimatedCostUsd } = manifest;
  const file = skill.origin.skillPath ?? 'SKILL.md';
  const warnings = (skill.origin.wholePlugin ? [] : problems).map(
    (problem) => `${file}:${problem.line}: ${describeProblem(problem)}`,
  );
  const before = earlier && !isPinned(earlier) && earlier.computedHash;
  if (before && before !== skill.computedHash)
    warnings.push(`${skill.name} has changed at its source since the lock was written`);
  return {
    description,
    release: releaseOf(manifest, skill.bundle),
    inheritedLicence: skill.inheritedLicence,
    warnings,
    estimatedCostUsd,
  };
}
