import { basename } from 'node:path';
import { except } from '../../grant/capability.ts';
import { capabilitiesOf } from '../../grant/grant.ts';
import { layerRefusingRun } from '../../policy/policy.ts';
import { scopedCommand } from '../../project/scoped-command.ts';
import type { Context } from '../../settings/context.ts';
import { listSome, shellWord } from '../../text/wording.ts';
import { obstaclesTo, runsAtLoad, type Obstacle } from '../../trust/obstacles.ts';
import { provenanceFacts } from '../../trust/provenance.ts';
import { requestedPatch } from '../../trust/requested-patch.ts';
import { readRevocations } from '../../trust/revocations.ts';
import { currentRun } from '../run-settings.ts';
import type { Examined } from './examine.ts';

/** Why a skill must not be activated, and what would mend that. */
export function refusalOf(context: Context, examined: Examined): string | undefined {
  const { known, integrity, policy } = examined;
  const obstacle = firstObstacle(context, examined);
  const skill = `The skill ${known.name}`;
  if (obstacle && !obstacle.flag) return `${skill} ${obstacle.atLoad}.`;
  const barring = currentRun(context)?.headless && layerRefusingRun(policy, [known.name, basename(known.folder)]);
  if (barring) return `${skill} cannot be used in a run: ${barring.path} lists it under notRunnable.`;

  const approve = `The user can run \`skillmoat grant ${shellWord(known.name)} --current`;
  const changed = integrity.difference?.changed ?? [];
  const patch = integrity.kind === 'pinned' && known.pin && requestedPatch(context, known.pin.entry);
  if (patch && changed.length === 0)
    return `${skill} is patched by ${patch}, which nobody on this machine has approved. The user can review it with \`skillmoat install\`.`;
  if (changed.length === 0)
    return obstacle && `${skill} ${obstacle.atLoad}. ${approve} --${obstacle.flag}\` after reading it.`;
  const shared = known.pin
    ? `, or \`${scopedCommand(known.pin.scope.kind, 'patch', known.name)}\` to keep it through updates`
    : '';
  const remedy = integrity.kind === 'mounted' ? '' : ` ${approve}\` to scan and approve the change${shared}.`;
  return `${skill} has changed since it was approved (${listSome(changed, 4)}).${remedy}`;
}

/** Why policy or a revocation rules a skill out, whatever the user approves. It completes "The skill NAME ...". */
export function barredBy(context: Context, examined: Examined): string | undefined {
  const obstacle = firstObstacle(context, examined);
  return obstacle?.flag ? undefined : obstacle?.atLoad;
}

function firstObstacle(context: Context, examined: Examined): Obstacle | undefined {
  const { known, integrity, report, policy, grant } = examined;
  const isApproved = integrity.kind === 'mounted' || integrity.approvedHere;
  // A lock that leaves such code out of its grant has not approved it either.
  const unlisted =
    integrity.kind === 'pinned' ? except(report.capabilities.filter(runsAtLoad), capabilitiesOf(grant)) : [];
  const facts = {
    report,
    grant,
    oversized: examined.oversized,
    licence: examined.licence,
    ...provenanceFacts(context, policy, known),
    approved: isApproved ? { verdict: report.verdict } : examined.approved,
    requested: unlisted,
  };
  return obstaclesTo(facts, policy, readRevocations(context)).find(({ atLoad }) => atLoad);
}
