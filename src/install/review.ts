import { formatCapability, type Capability } from '../grant/capability.ts';
import { diffGrants, grantOf, widenGrant, type Grant, type GrantDiff } from '../grant/grant.ts';
import type { Verdict } from '../grant/level.ts';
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
import { awaitingApproval, effectiveGrant } from '../trust/approvals.ts';
import { refusalsOf } from '../trust/refusals.ts';
import { readRevocations } from '../trust/revocations.ts';
import type { Finding, Report } from '../vet/report.ts';
import { lockedOrigin, type Candidate } from './candidate.ts';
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
    const { grant, changes } = await grantFor(context, policy, candidate, report, earlier, before.get(candidate.name));
    const { need, reasons } = needOf(context, candidate, report, grant, earlier, changes);
    reviews.push({
      name: candidate.name,
      ...(candidate.restoring && need === 'nothing' ? { description: '', warnings: [] } : describe(candidate, earlier)),
      origin: lockedOrigin(scope, candidate.skill.origin),
      report,
      grant,
      need,
      reasons,
      refusals: refusalsOf(policy, revoked, candidate, report, grant, earlier),
      changes,
    });
  }
  return reviews;
}

function grantOfReport({ capabilities, allowedTools }: Report): Grant {
  return grantOf(capabilities, allowedTools !== undefined);
}

export function needForVerdict(verdict: Verdict): Need {
  return verdict === 'pass' ? 'yes' : verdict === 'consent' ? 'accept' : 'force';
}

/** The same files keep their grant. New files get their own, and whatever the user had added to the old one. */
async function grantFor(
  context: Context,
  policy: Policy,
  { skill }: Candidate,
  report: Report,
  earlier: LockEntry | undefined,
  oldBundle: Bundle | undefined,
): Promise<{ grant: Grant; changes?: Changes }> {
  if (!isPinned(earlier)) return { grant: grantOfReport(report) };
  if (earlier.digest === report.digest) return { grant: earlier.grant };

  const approved = effectiveGrant(context, earlier);
  const oldReport = oldBundle && applyPolicy(await cachedReport(context, oldBundle), policy);
  const addedByUser: Capability[] = oldReport
    ? diffGrants(grantOfReport(oldReport), approved).added.filter(({ value }) => value !== '*')
    : [];
  const grant = widenGrant({ ...grantOfReport(report), ...(earlier.grant.sandbox && { sandbox: true }) }, addedByUser);
  const oldFindings = oldReport?.findings ?? [];
  return {
    grant,
    changes: {
      from: { commit: earlier.commit, digest: earlier.digest },
      capabilities: diffGrants(approved, grant),
      findings: { added: onlyIn(report.findings, oldFindings), removed: onlyIn(oldFindings, report.findings) },
      files: oldBundle && (await import('../skill/text-diff.ts')).diffFiles(oldBundle.files, skill.bundle.files),
    },
  };
}

function needOf(
  context: Context,
  { skill, restoring }: Candidate,
  report: Report,
  grant: Grant,
  earlier: LockEntry | undefined,
  changes: Changes | undefined,
): Pick<Review, 'need' | 'reasons'> {
  const found: [Need, string][] = [];
  const isLocked = earlier?.digest === report.digest;
  const pending = isLocked
    ? awaitingApproval(context, report.digest, report.verdict, grant)
    : { verdict: report.verdict, capabilities: [] };
  const named = (capabilities: Capability[]) => listSome(capabilities.map(formatCapability), 5);

  if (pending?.verdict && pending.verdict !== 'pass') {
    const rules = new Set(report.findings.filter(({ level }) => level !== 'notice').map(({ rule }) => rule));
    found.push([needForVerdict(pending.verdict), `its verdict is ${pending.verdict} (${listSome([...rules], 5)})`]);
  }
  if (pending?.capabilities.length)
    found.push([
      'accept',
      `the lock asks for ${named(pending.capabilities)}, which nobody on this machine has approved`,
    ]);
  if (changes?.capabilities.added.length) found.push(['accept', `it gains ${named(changes.capabilities.added)}`]);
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
