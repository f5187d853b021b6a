import { except, formatCapability, toolCapabilities, type Capability } from '../grant/capability.ts';
import {
  anyTool,
  capabilitiesOf,
  diffGrants,
  liftedRestrictions,
  narrowGrant,
  neededTools,
  scannedActs,
  scannedGrant,
  widenGrant,
  type Grant,
  type GrantDiff,
} from '../grant/grant.ts';
import { applyPolicy } from '../policy/apply-policy.ts';
import { layerForbidding, type Policy } from '../policy/policy.ts';
import { isPinned, type LockEntry, type PinnedEntry } from '../project/lock-entry.ts';
import type { Scope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import type { FileDiff } from '../skill/text-diff.ts';
import { cachedReport } from '../sources/report-cache.ts';
import { readApproval } from '../trust/approvals.ts';
import { approvedDigest, lockedGrant, type LockedSkill } from '../trust/locked-grant.ts';
import type { Finding, Report } from '../vet/report.ts';
import { contentPin, type Candidate } from './plan/candidate.ts';

/** What a skill is reviewed against. `earlier` is its entry in the lock, and `oldBundle` that entry's files. */
export interface ReviewBaseline {
  scope: Scope;
  policy: Policy;
  revoked: ReadonlyMap<string, string>;
  earlier?: LockEntry;
  oldBundle?: Bundle;
}

export type Reviewed = Pick<
  Candidate,
  'name' | 'skill' | 'restoring' | 'joinsByUpdate' | 'plugin' | 'updating' | 'isPatchSettled' | 'patchText'
> &
  Partial<Pick<Candidate, 'targets'>>;

export interface ProposedGrant {
  /** The grant that `-y` would record. */
  grant: Grant;
  /** What only `--accept` or a person's confirmation approves: acts, and a lock's scripts. Otherwise the guard asks. */
  offered: Capability[];
  /** What the lock asks for and nobody on this machine has approved. An update carries it over as a request. */
  requested: Capability[];
  /** How it differs from the installed version, if it replaces one. */
  changes?: Changes;
}

export interface Changes {
  from: { commit?: string; ref?: string; digest: string };
  capabilities: GrantDiff;
  /** The restrictions that it no longer has. */
  lifted: string[];
  findings: { added: Finding[]; removed: Finding[] };
  /** Absent if the installed version's files can no longer be had. */
  files?: FileDiff[];
}

/** The same files keep their grant. New files get their own, and whatever users had added to the old one. */
export async function proposeGrant(
  context: Context,
  background: ReviewBaseline,
  candidate: Reviewed,
  report: Report,
): Promise<ProposedGrant> {
  const { scope, policy, earlier, oldBundle } = background;
  const { name, skill } = candidate;
  if (!isPinned(earlier)) return { grant: newGrant(report, policy), offered: scannedActs(report), requested: [] };
  // The lock's own `installedDigest` could name any approved skill.
  const installedDigest = installedDigestOf({ name, skill: { ...skill, bundle: oldBundle ?? skill.bundle } });
  const locked = { scope, name, entry: { ...earlier, installedDigest } };
  return earlier.digest === report.digest
    ? forLockedFiles(context, locked, candidate, report)
    : forUpdate(context, background, locked, skill.bundle, report);
}

export function installedDigestOf(candidate: Parameters<typeof contentPin>[0]): string {
  return approvedDigest(contentPin(candidate, { agents: [], mode: 'copy' }));
}

/** The tools that policy lets a skill have, of those that its instructions need. */
export function permittedTools(tools: readonly string[], policy: Policy): Capability[] {
  return toolCapabilities(tools).filter((tool) => !layerForbidding(policy, tool));
}

function newGrant(report: Report, policy: Policy): Grant {
  return widenGrant(scannedGrant(report), permittedTools(neededTools(report), policy));
}

/** Acts and scripts that nobody here has approved stop nothing: the guard asks about them. */
function forLockedFiles(context: Context, locked: LockedSkill, candidate: Reviewed, report: Report): ProposedGrant {
  const { grant } = locked.entry;
  const { requested } = lockedGrant(context, locked, report);
  const approved = new Set(readApproval(context, approvedDigest(locked.entry)).capabilities);
  const keepsEntry = candidate.restoring || candidate.updating;
  const listed = capabilitiesOf(grant);
  const offered = [
    ...listed.filter(({ kind }) => kind === 'act' || kind === 'script'),
    ...(keepsEntry ? [] : except(scannedActs(report), listed)),
  ].filter((capability) => !approved.has(formatCapability(capability)) || !listed.includes(capability));
  return { grant, offered, requested: requested.filter(({ kind }) => kind !== 'act') };
}

async function forUpdate(
  context: Context,
  { policy, oldBundle }: ReviewBaseline,
  locked: LockedSkill,
  bundle: Bundle,
  report: Report,
): Promise<ProposedGrant> {
  const earlier = locked.entry;
  const oldReport = oldBundle && applyPolicy(await cachedReport(context, oldBundle), policy);
  const { inForce, requested } = lockedGrant(context, locked, oldReport ?? report);
  const [acts, listed] = [scannedActs(report), capabilitiesOf(earlier.grant)];
  const kept = except(
    [...(oldReport ? addedByUsers(earlier, oldReport, policy) : []), ...except(acts, except(acts, listed))],
    requested.filter(({ value }) => value === '*'),
  );
  const neverGranted = except(toolCapabilities(oldReport ? neededTools(oldReport) : []), listed);
  const { sandbox, strictTools } = earlier.grant;
  const grant = widenGrant({ ...narrowGrant(newGrant(report, policy), neverGranted), sandbox, strictTools }, kept);
  const carried = except(except(kept, capabilitiesOf(inForce)), report.capabilities);
  const offered = except(acts, [...listed, ...(oldReport ? scannedActs(oldReport) : [])]);
  const oldFindings = oldReport?.findings ?? [];
  return {
    grant,
    offered,
    requested: carried,
    changes: {
      from: { commit: earlier.commit, ref: earlier.ref, digest: earlier.digest },
      capabilities: diffGrants(inForce, widenGrant(narrowGrant(grant, carried), offered)),
      lifted: liftedRestrictions(inForce, grant),
      findings: { added: onlyIn(report.findings, oldFindings), removed: onlyIn(oldFindings, report.findings) },
      files: oldBundle && (await import('../skill/text-diff.ts')).diffFiles(oldBundle.files, bundle.files),
    },
  };
}

function addedByUsers({ grant }: PinnedEntry, report: Report, policy: Policy): Capability[] {
  return except(diffGrants(newGrant(report, policy), grant).added, [anyTool, ...scannedActs(report)]);
}

/** Line numbers shift with any edit, so they do not tell findings apart. */
function onlyIn(findings: readonly Finding[], others: readonly Finding[]): Finding[] {
  const keyOf = ({ rule, file, message }: Finding) => `${rule} ${file} ${message}`;
  const known = new Set(others.map(keyOf));
  return findings.filter((finding) => !known.has(keyOf(finding)));
}
