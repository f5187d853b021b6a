import { except, formatCapability, toolCapabilities, type Capability } from '../grant/capability.ts';
import {
  capabilitiesOf,
  diffGrants,
  narrowGrant,
  neededTools,
  scannedGrant,
  widenGrant,
  type Grant,
} from '../grant/grant.ts';
import { isSensitive } from '../grant/sensitive.ts';
import type { Pin, PinnedEntry } from '../project/lock-entry.ts';
import type { Scope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { sortedUnique } from '../text/order.ts';
import type { Report } from '../vet/report.ts';
import { readApproval, recordApproval } from './approvals.ts';
import { lockedSkillId, readSkillRecord, writeSkillRecord } from './skill-record.ts';

export interface LockedSkill {
  scope: Scope;
  name: string;
  entry: PinnedEntry;
}

/** A lock's grant, divided into what holds on this machine and what it only asks for. */
export interface LockedGrant {
  inForce: Grant;
  /** A dropped `tools` list is a request for the tool `*`. */
  requested: Capability[];
}

/**
 * Anyone can write a lock. It is believed as far as `report`, the scan of the pinned files, bears it out; whatever goes
 * beyond that, or is sensitive, waits for an approval on this machine.
 */
export function lockedGrant(context: Context, locked: LockedSkill, report: Report): LockedGrant {
  adoptEarlierGrants(context, locked);
  const { grant } = locked.entry;
  const scanned = widenGrant(scannedGrant(report), toolCapabilities(neededTools(report)));
  const beyond = diffGrants(scanned, grant).added;
  const claimed = [...beyond, ...except(capabilitiesOf(grant).filter(isSensitive), beyond)];
  const approved = new Set(claimed.length > 0 ? readApproval(context, approvedDigest(locked.entry)).capabilities : []);
  const requested = claimed.filter((capability) => !approved.has(formatCapability(capability)));

  const restrictions = sortedUnique([...(grant.restrictions ?? []), ...(report.restrictions ?? [])]);
  const inForce = { ...narrowGrant(grant, requested), ...(restrictions.length > 0 && { restrictions }) };
  const lostTools = !grant.tools && requested.some(({ kind }) => kind === 'tool');
  return { inForce: lostTools ? { tools: scanned.tools, ...inForce } : inForce, requested };
}

/** Approvals go by the files on disk. By `digest`, a lock could lend one skill's approval to any other files. */
export function approvedDigest({ installedDigest, digest }: Pick<Pin, 'digest' | 'installedDigest'>): string {
  return installedDigest ?? digest;
}

/** Where release 0.1.0's `grant` was used on this skill, what the lock names is approved once, short of wildcards and scripts. */
function adoptEarlierGrants(context: Context, { scope, name, entry }: LockedSkill): void {
  const id = lockedSkillId(scope, name);
  const record = readSkillRecord(context, id);
  if (record.approvalsKept) return;
  const named = capabilitiesOf(entry.grant).filter(
    (capability) => capability.value !== '*' && capability.kind !== 'script' && !isSensitive(capability),
  );
  recordApproval(context, approvedDigest(entry), named);
  writeSkillRecord(context, id, record);
}
