import { join } from 'node:path';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { formatCapability, type Capability } from '../grant/capability.ts';
import { capabilitiesOf, grantOf, type Grant } from '../grant/grant.ts';
import { rankOf, type Verdict } from '../grant/level.ts';
import { isSensitive } from '../grant/sensitive.ts';
import type { PinnedEntry } from '../project/lock-entry.ts';
import type { Context } from '../settings/context.ts';

/** What a person on this machine approved for one digest, beyond what a lock may simply claim. */
export interface Approval {
  verdict: Verdict;
  /** Sensitive capabilities, as `kind:value`. */
  sensitive: string[];
}

export function readApproval(context: Context, digest: string): Approval {
  return readStateFile<Approval>(pathOf(context, digest)) ?? { verdict: 'pass', sensitive: [] };
}

/** Adds to what is approved for a digest. A passing skill with nothing sensitive needs no record. */
export function recordApproval(context: Context, digest: string, verdict: Verdict, grant: Grant): void {
  const pending = awaitingApproval(context, digest, verdict, grant);
  if (!pending) return;
  const earlier = readApproval(context, digest);
  const approval: Approval = {
    verdict: pending.verdict ?? earlier.verdict,
    sensitive: [...earlier.sensitive, ...pending.capabilities.map(formatCapability)],
  };
  writeAtomically(pathOf(context, digest), stateText(approval), { durable: false });
}

/** The part of a verdict and grant that nobody on this machine has approved yet, if there is any. */
export function awaitingApproval(
  context: Context,
  digest: string,
  verdict: Verdict,
  grant: Grant,
): { verdict?: Verdict; capabilities: Capability[] } | undefined {
  const sensitive = capabilitiesOf(grant).filter(isSensitive);
  if (verdict === 'pass' && sensitive.length === 0) return undefined;
  const approval = readApproval(context, digest);
  const capabilities = sensitive.filter((capability) => !approval.sensitive.includes(formatCapability(capability)));
  if (rankOf(verdict) > rankOf(approval.verdict)) return { verdict, capabilities };
  return capabilities.length > 0 ? { capabilities } : undefined;
}

/** The lock's grant, less the sensitive capabilities that are only its request so far. */
export function effectiveGrant(context: Context, { digest, grant }: Pick<PinnedEntry, 'digest' | 'grant'>): Grant {
  const pending = new Set(awaitingApproval(context, digest, 'pass', grant)?.capabilities.map(formatCapability));
  if (pending.size === 0) return grant;
  const approved = capabilitiesOf(grant).filter((capability) => !pending.has(formatCapability(capability)));
  return { ...grantOf(approved, grant.tools !== undefined), ...(grant.sandbox && { sandbox: true }) };
}

function pathOf(context: Context, digest: string): string {
  return join(context.folders.state, 'approvals', `${digest.slice('sha256:'.length)}.json`);
}
