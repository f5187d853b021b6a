import { keyOf } from '../../files/hash.ts';
import type { Capability } from '../../grant/capability.ts';
import type { Grant } from '../../grant/grant.ts';
import { applyPolicy } from '../../policy/apply-policy.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import type { Context } from '../../settings/context.ts';
import { listSome } from '../../text/wording.ts';
import { readApproval } from '../../trust/approvals.ts';
import { integrityOf } from '../../trust/integrity.ts';
import { licenceAtLoad } from '../../trust/licence-facts.ts';
import { approvedDigest } from '../../trust/locked-grant.ts';
import type { KnownSkill } from '../../trust/pins.ts';
import { scanOwnFiles } from '../../trust/scan-folder.ts';
import { policyRoot } from '../run-settings.ts';
import { grantInForce, type ScannedSkill } from './grant-in-force.ts';
import { isFromSeenInstall } from './own-packages.ts';
import type { Snapshot } from './snapshot.ts';

/** Everything that is known of one skill as it is on disk. */
export interface Examined extends ScannedSkill {
  /** The grant in force. */
  grant: Grant;
  /** What its lock asks for beyond that. */
  requested: Capability[];
  oversized: boolean;
  licence?: string;
  /** Files that nobody has reviewed: added since the approval, or not read by the scan. */
  unreviewed: string[];
  /** The question about them, unless a person has confirmed them. */
  unconfirmed?: Snapshot['unconfirmed'];
}

/** `earlier` is the same skill as it was activated, whose `allowed-tools` an edit since does not widen. */
export async function examine(context: Context, known: KnownSkill, earlier?: Snapshot): Promise<Examined> {
  const integrity = integrityOf(context, known);
  const { unread, oversized, ...scan } = await scanOwnFiles(context, known.folder, integrity);
  const policy = await loadPolicy(context, policyRoot(context));
  const report = applyPolicy(scan.report, policy);
  const approved = readApproval(context, known.pin ? approvedDigest(known.pin.entry) : report.digest);
  const skill = { known, integrity, report, policy, approved };
  const { inForce: grant, requested } = grantInForce(context, skill, earlier ? earlier.declared : report.allowedTools);

  const licence = await licenceAtLoad(policy, known.folder);
  const joined = integrity.difference?.added.length ? integrity.difference.added : unread;
  const unreviewed = joined.filter((path) => !isFromSeenInstall(integrity.record.installsSeen, path));
  // Records of release 0.1.0 hold answers under this key.
  const key = `doubt ${known.id} ${keyOf(unreviewed.join('\0'))}`;
  const reason = `holds files that nobody has reviewed (${listSome(unreviewed, 4)})`;
  const isOpen = unreviewed.length > 0 && !integrity.record.confirmed?.includes(key);
  return {
    ...skill,
    grant,
    requested,
    oversized,
    licence,
    unreviewed,
    unconfirmed: isOpen ? { key, reason } : undefined,
  };
}
