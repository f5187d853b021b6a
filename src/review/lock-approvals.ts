import { basename } from 'node:path';
import { unless } from '../error.ts';
import { withFindings } from '../policy/apply-policy.ts';
import { isPinned, type PinnedEntry } from '../project/lock-entry.ts';
import { readLock } from '../project/lock-file.ts';
import { globalScope, projectScope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { readApproval, unapprovedFindings } from '../trust/approvals.ts';
import { approvedDigest } from '../trust/locked-grant.ts';
import type { Finding, Report } from '../vet/report.ts';

/**
 * Gives a function that turns the findings which this project's or the user's lock approves into notices. Anyone can
 * write a lock, so what takes `--force` or comes from policy counts only once it is approved on this machine too.
 */
export function lockApprovals(context: Context): (report: Report) => Report {
  let entries: { lock: string; entry: PinnedEntry }[] | undefined;
  return (report) => {
    if (report.verdict === 'pass') return report;
    entries ??= pinnedEntries(context);
    const { lock, entry } =
      entries.find(({ entry: each }) => [each.digest, approvedDigest(each), each.eveDigest].includes(report.digest)) ??
      {};
    if (!entry?.approval) return report;
    const openInLock = unapprovedFindings(report, entry.approval);
    const openHere = unapprovedFindings(report, readApproval(context, approvedDigest(entry)));
    const findings = report.findings.map((finding): Finding => {
      const { level, rule } = finding;
      const lockSuffices = level === 'consent' && rule !== 'host-not-allowed';
      const isOpen = openInLock.includes(finding) || (!lockSuffices && openHere.includes(finding));
      if (level === 'notice' || rule === 'capability-forbidden' || isOpen) return finding;
      return { ...finding, level: 'notice', waived: { level, reason: `approved in ${lock}`, by: 'lock' } };
    });
    return withFindings(report, findings);
  };
}

/** A lock that cannot be read approves nothing. */
function pinnedEntries(context: Context): { lock: string; entry: PinnedEntry }[] {
  return [projectScope(context), globalScope(context)].flatMap((scope) =>
    [...(unless(['invalid_lock'], () => readLock(scope))?.skills.values() ?? [])]
      .filter(isPinned)
      .map((entry) => ({ lock: basename(scope.lockPath), entry })),
  );
}
