import { realPath } from '../../files/read.ts';
import { policyRequires } from '../../policy/policy.ts';
import type { Context } from '../../settings/context.ts';
import { readApproval } from '../../trust/approvals.ts';
import { approvedDigest } from '../../trust/locked-grant.ts';
import type { FileRecord } from '../../vet/report.ts';
import { portable } from '../acts/locate.ts';
import type { Examined } from './examine.ts';
import type { ScannedScript } from './snapshot.ts';

/** Each of a skill's scripts by its path: what its scan found, and why it would still ask before its first run. */
export function scannedScripts(context: Context, examined: Examined): Record<string, ScannedScript> {
  const { known, integrity, report, policy } = examined;
  const isIntact = integrity.kind === 'pinned' && integrity.difference?.changed.length === 0;
  const approved = new Set(isIntact ? readApproval(context, approvedDigest(known.pin!.entry)).capabilities : []);
  const listed = new Set(report.capabilities.flatMap(({ kind, value }) => (kind === 'script' ? value : [])));

  const concernAbout = ({ path, sha256, script }: FileRecord): string | undefined => {
    // Whoever starts a run names the scripts that it may use.
    if (known.mounted) return 'has not been approved for this run';
    const wasReviewed =
      listed.has(path) && (approved.has(`script:${path}`) || integrity.record.reviewed?.[path] === sha256);
    if (!wasReviewed) return 'nobody has approved on this machine';
    if (policyRequires(policy, 'confirmScripts')) return 'policy wants confirmed before its first run';
    if (!script?.parsed) return 'the scan could not parse';
    return script.dynamic ? 'runs a program or code chosen at run time' : undefined;
  };
  const describe = (file: FileRecord): ScannedScript => {
    const { path, sha256, script: { parsed = false, acts = [] } = {} } = file;
    const real = portable(realPath(`${known.folder}/${path}`));
    const isLinked = real !== portable(`${known.folder}/${path}`);
    return { sha256, parsed, acts, concern: concernAbout(file), ...(isLinked && { real }) };
  };
  const scripts = report.files.filter(({ path, script }) => script ?? listed.has(path));
  return Object.fromEntries(scripts.map((file) => [file.path, describe(file)]));
}
