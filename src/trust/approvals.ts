import { join } from 'node:path';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { formatCapability, type Capability } from '../grant/capability.ts';
import { rankOf, type Verdict } from '../grant/level.ts';
import type { Context } from '../settings/context.ts';

/** What a person on this machine approved for the digest of what is installed. */
export interface Approval {
  verdict: Verdict;
  /** As `kind:value`. */
  capabilities: string[];
}

export function readApproval(context: Context, digest: string): Approval {
  // Release 0.1.0 kept only the sensitive capabilities, under that name.
  const stored = readStateFile<Partial<Approval> & { sensitive?: string[] }>(pathOf(context, digest));
  return { verdict: stored?.verdict ?? 'pass', capabilities: stored?.capabilities ?? stored?.sensitive ?? [] };
}

/** Adds to what is approved for a digest. */
export function recordApproval(
  context: Context,
  digest: string,
  verdict: Verdict,
  capabilities: readonly Capability[],
): void {
  changeApproval(context, digest, (earlier) => ({
    verdict: rankOf(verdict) > rankOf(earlier.verdict) ? verdict : earlier.verdict,
    capabilities: [...new Set([...earlier.capabilities, ...capabilities.map(formatCapability)])],
  }));
}

/** So that a lock which lists these capabilities again only requests them. */
export function withdrawApproval(context: Context, digest: string, capabilities: readonly Capability[]): void {
  const withdrawn = new Set(capabilities.map(formatCapability));
  changeApproval(context, digest, (earlier) => ({
    ...earlier,
    capabilities: earlier.capabilities.filter((capability) => !withdrawn.has(capability)),
  }));
}

function changeApproval(context: Context, digest: string, change: (earlier: Approval) => Approval): void {
  const earlier = readApproval(context, digest);
  const text = stateText(change(earlier));
  if (text !== stateText(earlier)) writeAtomically(pathOf(context, digest), text, { durable: false });
}

function pathOf(context: Context, digest: string): string {
  return join(context.folders.state, 'approvals', `${digest.slice('sha256:'.length)}.json`);
}
