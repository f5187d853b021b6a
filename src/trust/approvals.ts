import { join } from 'node:path';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { formatCapability, type Capability } from '../grant/capability.ts';
import { rankOf, type Verdict } from '../grant/level.ts';
import type { Context } from '../settings/context.ts';
import type { Finding, Report } from '../vet/report.ts';

export interface ApprovedFindings {
  verdict: Verdict;
  /** The rules above `notice` that were shown. Without a list, as in release 0.1.0, the verdict covers every rule. */
  rules?: string[];
}

/** What a person on this machine approved for the digest of what is installed. */
export interface Approval extends ApprovedFindings {
  /** As `kind:value`. */
  capabilities: string[];
  /** A patch gives these files, and was shown. */
  patch?: true;
}

export function readApproval(context: Context, digest: string): Approval {
  // Release 0.1.0 kept only the sensitive capabilities, under that name.
  const stored = readStateFile<Partial<Approval> & { sensitive?: string[] }>(pathOf(context, digest));
  return {
    verdict: stored?.verdict ?? 'pass',
    rules: stored?.rules,
    capabilities: stored?.capabilities ?? stored?.sensitive ?? [],
    patch: stored?.patch,
  };
}

/** The findings that still take an approval. A newer scanner or policy can raise one in files that were approved. */
export function unapprovedFindings({ findings }: Report, approved: ApprovedFindings = { verdict: 'pass' }): Finding[] {
  const isApproved = ({ level, rule }: Finding) =>
    rankOf(level) <= rankOf(approved.verdict) && (approved.rules?.includes(rule) ?? true);
  return findings.filter((finding) => finding.level !== 'notice' && !isApproved(finding));
}

/** Adds capabilities, and the findings of a report that was shown, to what is approved for a digest. */
export function recordApproval(
  context: Context,
  digest: string,
  capabilities: readonly Capability[],
  { verdict, findings }: Pick<Report, 'verdict' | 'findings'> = { verdict: 'pass', findings: [] },
): void {
  const rules = findings.flatMap(({ level, rule }) => (level === 'notice' ? [] : rule));
  changeApproval(context, digest, (earlier) => ({
    ...earlier,
    verdict: rankOf(verdict) > rankOf(earlier.verdict) ? verdict : earlier.verdict,
    rules: rules.length > 0 ? [...new Set([...(earlier.rules ?? []), ...rules])] : earlier.rules,
    capabilities: [...new Set([...earlier.capabilities, ...capabilities.map(formatCapability)])],
  }));
}

/** Anyone can commit a patch, so one takes effect only once it was shown on this machine. */
export function recordPatchApproval(context: Context, digest: string): void {
  changeApproval(context, digest, (earlier) => ({ ...earlier, patch: true }));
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
