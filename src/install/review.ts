import { except, type Capability } from '../grant/capability.ts';
import {
  anyTool,
  capabilitiesOf,
  diffGrants,
  liftedRestrictions,
  narrowGrant,
  scannedGrant,
  widenGrant,
  type Grant,
  type GrantDiff,
} from '../grant/grant.ts';
import { applyPolicy } from '../policy/apply-policy.ts';
import type { Policy } from '../policy/policy.ts';
import { isPinned, type LockEntry, type PinnedEntry } from '../project/lock-entry.ts';
import type { Lock } from '../project/lock-file.ts';
import type { Scope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { manifestBytes, type Bundle } from '../skill/bundle.ts';
import { parseManifest } from '../skill/manifest/manifest.ts';
import { describeProblem } from '../skill/manifest/problem.ts';
import type { FileDiff } from '../skill/text-diff.ts';
import { cachedReport } from '../sources/report-cache.ts';
import { sourceNamesOf } from '../sources/source-policy.ts';
import type { Origin } from '../sources/source.ts';
import { readApproval, recordApproval } from '../trust/approvals.ts';
import { approvedDigest, lockedGrant } from '../trust/locked-grant.ts';
import { obstaclesTo, type Obstacle, type SkillFacts } from '../trust/obstacles.ts';
import { readRevocations } from '../trust/revocations.ts';
import type { Finding, Report } from '../vet/report.ts';
import { contentPin, lockedOrigin, type Candidate } from './plan/candidate.ts';
import { lockedBundles } from './plan/locked-bundles.ts';

/** The least flag that approves something: none, `-y`, `--accept` or `--force`. */
export const consentLevels = ['nothing', 'yes', 'accept', 'force'] as const;

export type ConsentLevel = (typeof consentLevels)[number];

/** What a person is asked to approve for one skill. */
export interface Review {
  name: string;
  description: string;
  origin: Origin;
  /** With policy applied. */
  report: Report;
  /** The grant that approval would record. */
  grant: Grant;
  /** What the lock asks for and nobody on this machine has approved. An update carries it over as a request. */
  requested: Capability[];
  need: ConsentLevel;
  /** Why `-y` is not enough. */
  reasons: string[];
  /** Why policy refuses it whatever the flags. */
  refusals: string[];
  warnings: string[];
  estimatedCostUsd?: number;
  /** How it differs from the installed version, if it replaces one. */
  changes?: Changes;
}

export interface Changes {
  from: { commit?: string; digest: string };
  capabilities: GrantDiff;
  /** The restrictions that it no longer has. */
  lifted: string[];
  findings: { added: Finding[]; removed: Finding[] };
  /** Absent if the installed version's files can no longer be had. */
  files?: FileDiff[];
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

  const reviews: Review[] = [];
  for (const candidate of candidates) {
    context.progress(`Scanning ${candidate.name} (${reviews.length + 1} of ${candidates.length})`);
    const [earlier, oldBundle] = [lock.skills.get(candidate.name), before.get(candidate.name)];
    reviews.push(await reviewSkill(context, { scope, policy, revoked, earlier, oldBundle }, candidate));
  }
  return reviews;
}

/** What a skill is reviewed against. `earlier` is its entry in the lock, and `oldBundle` that entry's files. */
interface Background {
  scope: Scope;
  policy: Policy;
  revoked: ReadonlyMap<string, string>;
  earlier?: LockEntry;
  oldBundle?: Bundle;
}

type Reviewed = Pick<Candidate, 'name' | 'skill' | 'restoring'>;

export async function reviewSkill(context: Context, background: Background, candidate: Reviewed): Promise<Review> {
  const { scope, policy, revoked, earlier } = background;
  const { name, skill, restoring } = candidate;
  const report = applyPolicy(await cachedReport(context, skill.bundle), policy);
  const { grant, requested, changes } = await grantFor(context, background, candidate, report);
  const isLocked = earlier?.digest === report.digest;
  const facts: SkillFacts = {
    report,
    grant,
    approved: isLocked && report.verdict !== 'pass' ? readApproval(context, installedDigestOf(candidate)) : undefined,
    sourceNames: policy.length > 0 ? sourceNamesOf(skill.origin, scope.root) : undefined,
    entering: restoring ? undefined : isLocked ? { origin: skill.origin } : skill,
    requested: isLocked ? requested : [],
    gains: changes?.capabilities.added,
    lifted: changes?.lifted,
  };
  const obstacles = [...obstaclesTo(facts, policy, revoked), ...movedTag(earlier, skill.origin)];
  const need = obstacles.find(({ flag }) => flag)?.flag ?? (restoring ? 'nothing' : 'yes');
  return {
    name,
    ...(need === 'nothing' ? { description: '', warnings: [] } : describe(candidate, earlier)),
    origin: lockedOrigin(scope, skill.origin),
    report,
    grant,
    requested,
    need,
    reasons: obstacles.flatMap(({ flag, reason }) => (flag ? reason : [])),
    refusals: obstacles.flatMap(({ flag, reason }) => (flag ? [] : reason)),
    changes,
  };
}

/** Keeps a person's yes to a review, which gave `grant`. */
export function recordReview(context: Context, candidate: Candidate, review: Review, grant: Grant): void {
  const { need, report, requested, changes } = review;
  if (need === 'nothing') return;
  const approved = changes ? except(capabilitiesOf(grant), requested) : [...capabilitiesOf(grant), ...requested];
  recordApproval(context, installedDigestOf(candidate), approved, report);
}

function installedDigestOf(candidate: Parameters<typeof contentPin>[0]): string {
  return approvedDigest(contentPin(candidate, { agents: [], mode: 'copy' }));
}

/** The same files keep their grant. New files get their own, and whatever users had added to the old one. */
async function grantFor(
  context: Context,
  { scope, policy, earlier, oldBundle }: Background,
  { name, skill }: Reviewed,
  report: Report,
): Promise<Pick<Review, 'grant' | 'requested' | 'changes'>> {
  const scanned = scannedGrant(report);
  if (!isPinned(earlier)) return { grant: scanned, requested: [] };
  // The lock's own `installedDigest` could name any approved skill.
  const installedDigest = installedDigestOf({ name, skill: { ...skill, bundle: oldBundle ?? skill.bundle } });
  const locked = { scope, name, entry: { ...earlier, installedDigest } };
  if (earlier.digest === report.digest)
    return { grant: earlier.grant, requested: lockedGrant(context, locked, report).requested };

  const oldReport = oldBundle && applyPolicy(await cachedReport(context, oldBundle), policy);
  const { inForce, requested } = lockedGrant(context, locked, oldReport ?? report);
  const addedByUsers = oldReport ? except(diffGrants(scannedGrant(oldReport), earlier.grant).added, [anyTool]) : [];
  const kept = except(
    addedByUsers,
    requested.filter(({ value }) => value === '*'),
  );
  const grant = widenGrant(
    { ...scanned, sandbox: earlier.grant.sandbox, strictTools: earlier.grant.strictTools },
    kept,
  );
  const carried = except(except(kept, capabilitiesOf(inForce)), report.capabilities);
  const oldFindings = oldReport?.findings ?? [];
  return {
    grant,
    requested: carried,
    changes: {
      from: { commit: earlier.commit, digest: earlier.digest },
      capabilities: diffGrants(inForce, narrowGrant(grant, carried)),
      lifted: liftedRestrictions(inForce, grant),
      findings: { added: onlyIn(report.findings, oldFindings), removed: onlyIn(oldFindings, report.findings) },
      files: oldBundle && (await import('../skill/text-diff.ts')).diffFiles(oldBundle.files, skill.bundle.files),
    },
  };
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
): Pick<Review, 'description' | 'warnings' | 'estimatedCostUsd'> {
  const { description = '', problems, estimatedCostUsd } = parseManifest(manifestBytes(skill.bundle));
  const file = skill.origin.skillPath ?? 'SKILL.md';
  const warnings = problems.map((problem) => `${file}:${problem.line}: ${describeProblem(problem)}`);
  const before = earlier && !isPinned(earlier) && earlier.computedHash;
  if (before && before !== skill.computedHash)
    warnings.push(`${skill.name} has changed at its source since the lock was written`);
  return { description, warnings, estimatedCostUsd };
}

/** Line numbers shift with any edit, so they do not tell findings apart. */
function onlyIn(findings: readonly Finding[], others: readonly Finding[]): Finding[] {
  const keyOf = ({ rule, file, message }: Finding) => `${rule} ${file} ${message}`;
  const known = new Set(others.map(keyOf));
  return findings.filter((finding) => !known.has(keyOf(finding)));
}
