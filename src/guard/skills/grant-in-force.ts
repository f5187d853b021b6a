import { except, type Capability } from '../../grant/capability.ts';
import { capabilitiesOf, narrowGrant, widenGrant, type Grant } from '../../grant/grant.ts';
import { needsForce } from '../../grant/level.ts';
import { layerRefusingHost, policyRequires, type Policy } from '../../policy/policy.ts';
import type { Context } from '../../settings/context.ts';
import { unapprovedFindings, type ApprovedFindings } from '../../trust/approvals.ts';
import type { Integrity } from '../../trust/integrity.ts';
import { lockedGrant, type LockedGrant } from '../../trust/locked-grant.ts';
import type { KnownSkill } from '../../trust/pins.ts';
import type { Report } from '../../vet/report.ts';
import { currentRun } from '../run-settings.ts';
import { sandboxProblem } from '../sandbox/availability.ts';

export interface ScannedSkill {
  known: KnownSkill;
  integrity: Integrity;
  /** With policy applied. */
  report: Report;
  policy: Policy;
  /** What is approved on this machine for the pinned files or, with no pin, for these. */
  approved: ApprovedFindings;
}

/** The grant that holds here, under policy. `declared` is the skill's own `allowed-tools`, which counts only without a pin. */
export function grantInForce(context: Context, skill: ScannedSkill, declared: string[] | undefined): LockedGrant {
  const { known, integrity, report, policy, approved } = skill;
  const { kind, record } = integrity;
  const pin = kind === 'pinned' ? known.pin : undefined;
  const tools = declared?.filter((tool) => !record.revokedTools?.includes(tool));
  const local = widenGrant({ tools, restrictions: record.granted?.restrictions }, capabilitiesOf(record.granted ?? {}));
  const { inForce, requested } = pin
    ? lockedGrant(context, pin, report)
    : { inForce: known.mounted?.grant ?? local, requested: [] };

  const wasForced = (pin ? [pin.entry.approval.verdict, approved.verdict] : [record.approved?.verdict ?? 'pass']).some(
    needsForce,
  );
  const quotesAttack = report.findings.some(({ rule }) => rule === 'quoted-attack');
  const locked = known.pin?.entry.grant;
  const sandbox =
    policyRequires(policy, 'requireSandbox') ||
    currentRun(context)?.sandbox ||
    (record.sandbox ?? (locked?.sandbox || ((wasForced || quotesAttack) && !sandboxProblem(context))));
  const strictTools = policyRequires(policy, 'strictTools') || (record.strictTools ?? locked?.strictTools);
  const withheld = known.mounted ? [] : unacceptedHosts(skill, inForce);
  const grant = { ...narrowGrant(inForce, withheld), ...(sandbox && { sandbox }), ...(strictTools && { strictTools }) };

  return { inForce: grant, requested: [...requested, ...withheld] };
}

/** The granted hosts that are outside `allowedHosts`, where nobody on this machine has accepted that, as when policy came later. */
function unacceptedHosts(
  { policy, report, approved, integrity: { record } }: ScannedSkill,
  grant: Grant,
): Capability[] {
  const outside = capabilitiesOf(grant).filter(
    ({ kind, value }) => kind === 'host' && layerRefusingHost(policy, value) && !record.acceptedHosts?.includes(value),
  );
  const isOpen = unapprovedFindings(report, approved).some(({ rule }) => rule === 'host-not-allowed');
  return isOpen ? outside : except(outside, report.capabilities);
}
