import { basename } from 'node:path';
import { keyOf } from '../../files/hash.ts';
import { except, type Capability } from '../../grant/capability.ts';
import { capabilitiesOf, narrowGrant, widenGrant, type Grant } from '../../grant/grant.ts';
import { needsForce, type Verdict } from '../../grant/level.ts';
import { applyPolicy } from '../../policy/apply-policy.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { layerRefusingHost, layerRefusingRun, policyRequires, type Policy } from '../../policy/policy.ts';
import type { Context } from '../../settings/context.ts';
import { findProjectRoot } from '../../settings/project-root.ts';
import { listSome, shellWord } from '../../text/wording.ts';
import { readApproval } from '../../trust/approvals.ts';
import { integrityOf, type Integrity } from '../../trust/integrity.ts';
import { approvedDigest, lockedGrant } from '../../trust/locked-grant.ts';
import { obstaclesTo, runsAtLoad } from '../../trust/obstacles.ts';
import type { KnownSkill } from '../../trust/pins.ts';
import { provenanceOf } from '../../trust/provenance.ts';
import { readRevocations } from '../../trust/revocations.ts';
import { scanOwnFiles } from '../../trust/scan-folder.ts';
import type { Report } from '../../vet/report.ts';
import { currentRun } from '../run-settings.ts';
import { sandboxProblem } from '../sandbox/availability.ts';
import type { Snapshot } from './snapshot.ts';

/** Everything that is known of one skill as it is on disk. */
export interface Examined {
  known: KnownSkill;
  integrity: Integrity;
  /** With policy applied. */
  report: Report;
  policy: Policy;
  /** The grant in force. */
  grant: Grant;
  /** What its lock asks for beyond that. */
  requested: Capability[];
  /** The verdict that is approved on this machine for the pinned files or, with no pin, for these. */
  approved: Verdict;
  /** Files that nobody has reviewed: added since the approval, or not read by the scan. */
  unreviewed: string[];
  oversized: boolean;
  /** The question about them, unless a person has confirmed them. */
  unconfirmed?: Snapshot['unconfirmed'];
}

/** `earlier` is the same skill as it was activated, whose `allowed-tools` an edit since does not widen. */
export async function examine(context: Context, known: KnownSkill, earlier?: Snapshot): Promise<Examined> {
  const integrity = integrityOf(context, known);
  const { kind, record, difference } = integrity;
  const added = difference?.added ?? [];
  const scan = await scanOwnFiles(context, known.folder, integrity);
  const policy = await loadPolicy(context, findProjectRoot(context));
  const report = applyPolicy(scan.report, policy);

  const pin = kind === 'pinned' ? known.pin : undefined;
  const tools = (earlier ? earlier.declared : report.allowedTools)?.filter(
    (tool) => !record.revokedTools?.includes(tool),
  );
  const local = widenGrant({ tools, restrictions: record.granted?.restrictions }, capabilitiesOf(record.granted ?? {}));
  const { inForce, requested } = pin
    ? lockedGrant(context, pin, report)
    : { inForce: known.mounted?.grant ?? local, requested: [] };

  const approved = readApproval(context, known.pin ? approvedDigest(known.pin.entry) : report.digest).verdict;
  const wasForced = (pin ? [pin.entry.approval.verdict, approved] : [record.approved?.verdict ?? 'pass']).some(
    needsForce,
  );
  const quotesAttack = report.findings.some(({ rule }) => rule === 'quoted-attack');
  const locked = known.pin?.entry.grant;
  const sandbox =
    policyRequires(policy, 'requireSandbox') ||
    currentRun(context)?.sandbox ||
    (record.sandbox ?? (locked?.sandbox || ((wasForced || quotesAttack) && !sandboxProblem(context))));
  const strictTools = policyRequires(policy, 'strictTools') || (record.strictTools ?? locked?.strictTools);
  const withheld = known.mounted ? [] : unacceptedHosts(policy, inForce, report, integrity, approved);
  const grant = { ...narrowGrant(inForce, withheld), ...(sandbox && { sandbox }), ...(strictTools && { strictTools }) };

  const unreviewed = added.length > 0 ? added : scan.unread;
  // Records of release 0.1.0 hold answers under this key.
  const key = `doubt ${known.id} ${keyOf(unreviewed.join('\0'))}`;
  const isOpen = unreviewed.length > 0 && !record.confirmed?.includes(key);
  const unconfirmed = isOpen
    ? { key, reason: `holds files that nobody has reviewed (${listSome(unreviewed, 4)})` }
    : undefined;
  return {
    known,
    integrity,
    report,
    policy,
    grant,
    requested: [...requested, ...withheld],
    approved,
    unreviewed,
    unconfirmed,
    oversized: scan.oversized,
  };
}

/** The granted hosts that are outside `allowedHosts`, where nobody on this machine has accepted that, as when policy came later. */
function unacceptedHosts(
  policy: Policy,
  grant: Grant,
  report: Report,
  { record }: Integrity,
  approved: Verdict,
): Capability[] {
  const outside = capabilitiesOf(grant).filter(
    ({ kind, value }) => kind === 'host' && layerRefusingHost(policy, value) && !record.acceptedHosts?.includes(value),
  );
  const isOpen =
    approved === 'pass' && report.findings.some(({ rule, level }) => rule === 'host-not-allowed' && level !== 'notice');
  return isOpen ? outside : except(outside, report.capabilities);
}

/** Why a skill must not be activated, and what would mend that. */
export function refusalOf(context: Context, examined: Examined): string | undefined {
  const { known, integrity, report, policy, grant } = examined;
  const isApproved = integrity.kind === 'mounted' || integrity.approvedHere;
  // A lock that leaves such code out of its grant has not approved it either.
  const unlisted =
    integrity.kind === 'pinned' ? except(report.capabilities.filter(runsAtLoad), capabilitiesOf(grant)) : [];
  const facts = {
    report,
    grant,
    oversized: examined.oversized,
    ...provenanceOf(context, policy, known),
    approved: isApproved ? report.verdict : examined.approved,
    requested: unlisted,
  };
  const obstacle = obstaclesTo(facts, policy, readRevocations(context)).find(({ atLoad }) => atLoad);
  const skill = `The skill ${known.name}`;
  if (obstacle && !obstacle.flag) return `${skill} ${obstacle.atLoad}.`;
  const barring = currentRun(context)?.headless && layerRefusingRun(policy, [known.name, basename(known.folder)]);
  if (barring) return `${skill} cannot be used in a run: ${barring.path} lists it under notRunnable.`;

  const approve = `The user can run \`skillmoat grant ${shellWord(known.name)} --current`;
  const changed = integrity.difference?.changed ?? [];
  if (changed.length === 0)
    return obstacle && `${skill} ${obstacle.atLoad}. ${approve} --${obstacle.flag}\` after reading it.`;
  const remedy = integrity.kind === 'mounted' ? '' : ` ${approve}\` to scan and approve the change.`;
  return `${skill} has changed since it was approved (${listSome(changed, 4)}).${remedy}`;
}
