import { except, formatCapability, type Capability } from '../grant/capability.ts';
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
import { rankOf, type Verdict } from '../grant/level.ts';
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
import type { Origin } from '../sources/source.ts';
import { listSome } from '../text/wording.ts';
import { readApproval, recordApproval } from '../trust/approvals.ts';
import { approvedDigest, lockedGrant, type LockedSkill } from '../trust/locked-grant.ts';
import { refusalsOf } from '../trust/refusals.ts';
import { readRevocations } from '../trust/revocations.ts';
import type { Finding, Report } from '../vet/report.ts';
import { contentPin, lockedOrigin, type Candidate } from './candidate.ts';
import { lockedBundles } from './locked-bundles.ts';

/** The least flag that approves something: none, `-y`, `--accept` or `--force`. */
export const needs = ['nothing', 'yes', 'accept', 'force'] as const;

export type Need = (typeof needs)[number];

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
  need: Need;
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
    const earlier = lock.skills.get(candidate.name);
    const report = applyPolicy(await cachedReport(context, candidate.skill.bundle), policy);
    const locked = isPinned(earlier) ? { scope, name: candidate.name, entry: earlier } : undefined;
    const proposal = await grantFor(context, policy, candidate, report, locked, before.get(candidate.name));
    const { grant, requested, changes } = proposal;
    const { need, reasons } = needOf(context, candidate, report, earlier, proposal);
    reviews.push({
      name: candidate.name,
      ...(candidate.restoring && need === 'nothing' ? { description: '', warnings: [] } : describe(candidate, earlier)),
      origin: lockedOrigin(scope, candidate.skill.origin),
      report,
      grant,
      requested,
      need,
      reasons,
      refusals: refusalsOf(policy, revoked, candidate, report, grant, earlier),
      changes,
    });
  }
  return reviews;
}

/** Keeps a person's yes to a review, which gave `grant`. */
export function recordReview(context: Context, candidate: Candidate, review: Review, grant: Grant): void {
  const { need, report, requested, changes } = review;
  if (need === 'nothing') return;
  const approved = changes ? except(capabilitiesOf(grant), requested) : [...capabilitiesOf(grant), ...requested];
  recordApproval(
    context,
    approvedDigest(contentPin(candidate, { agents: [], mode: 'copy' })),
    report.verdict,
    approved,
  );
}

type Proposal = Pick<Review, 'grant' | 'requested' | 'changes'>;

export function needForVerdict(verdict: Verdict): Need {
  return verdict === 'pass' ? 'yes' : verdict === 'consent' ? 'accept' : 'force';
}

/** The same files keep their grant. New files get their own, and whatever the user had added to the old one. */
async function grantFor(
  context: Context,
  policy: Policy,
  { skill }: Candidate,
  report: Report,
  locked: LockedSkill | undefined,
  oldBundle: Bundle | undefined,
): Promise<Proposal> {
  const scanned = scannedGrant(report);
  if (!locked) return { grant: scanned, requested: [] };
  const earlier = locked.entry;
  if (earlier.digest === report.digest)
    return { grant: earlier.grant, requested: lockedGrant(context, locked, report).requested };

  const oldReport = oldBundle && applyPolicy(await cachedReport(context, oldBundle), policy);
  const { inForce, requested } = lockedGrant(context, locked, oldReport ?? report);
  const addedByUsers = oldReport ? except(diffGrants(scannedGrant(oldReport), earlier.grant).added, [anyTool]) : [];
  const kept = except(
    addedByUsers,
    requested.filter(({ value }) => value === '*'),
  );
  const grant = widenGrant({ ...scanned, sandbox: earlier.grant.sandbox }, kept);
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

function needOf(
  context: Context,
  { skill, restoring }: Candidate,
  report: Report,
  earlier: LockEntry | undefined,
  { requested, changes }: Proposal,
): Pick<Review, 'need' | 'reasons'> {
  const found: [Need, string][] = [];
  const isLocked = isPinned(earlier) && earlier.digest === report.digest;
  const named = (capabilities: Capability[]) => listSome(capabilities.map(formatCapability), 5);

  const { verdict } = report;
  if (
    verdict !== 'pass' &&
    !(isLocked && rankOf(readApproval(context, approvedDigest(earlier)).verdict) >= rankOf(verdict))
  ) {
    const rules = new Set(report.findings.filter(({ level }) => level !== 'notice').map(({ rule }) => rule));
    found.push([needForVerdict(verdict), `its verdict is ${verdict} (${listSome([...rules], 5)})`]);
  }
  if (isLocked && requested.length > 0)
    found.push(['accept', `the lock asks for ${named(requested)}, which nobody on this machine has approved`]);
  if (changes?.capabilities.added.length) found.push(['accept', `it gains ${named(changes.capabilities.added)}`]);
  if (changes?.lifted.length) found.push(['accept', `it drops ${listSome(changes.lifted, 5)}`]);
  const { ref, commit } = skill.origin;
  if (earlier?.refType === 'tag' && earlier.ref === ref && earlier.commit !== commit) {
    found.push(['accept', `the tag ${ref} was moved from ${earlier.commit?.slice(0, 7)} to ${commit?.slice(0, 7)}`]);
  }
  const need = needs[Math.max(restoring ? 0 : 1, ...found.map(([least]) => needs.indexOf(least)))]!;
  return { need, reasons: found.map(([, reason]) => reason) };
}

function describe(
  { skill }: Candidate,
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
