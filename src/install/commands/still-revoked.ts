import { scopedCommand } from '../../project/scoped-command.ts';
import type { Context } from '../../settings/context.ts';
import { obstaclesTo } from '../../trust/obstacles.ts';
import { readRevocations } from '../../trust/revocations.ts';
import type { Outcome } from '../pipeline.ts';
import type { Selected } from './locked-selection.ts';

/** Where an update leaves a revoked version installed, says that first, whatever kept the update away. */
export function markStillRevoked(
  context: Context,
  { lock, scope }: Pick<Selected, 'lock' | 'scope'>,
  outcomes: Outcome[],
): Outcome[] {
  const revoked = readRevocations(context);
  if (revoked.size === 0) return outcomes;
  return outcomes.map((outcome) => {
    const { name, status, reason, heldBack } = outcome;
    const { digest, sourceDigest } = lock.skills.get(name) ?? {};
    const [obstacle] = obstaclesTo({ digest, sourceDigest }, [], revoked);
    if (!obstacle || !['unchanged', 'skipped', 'failed'].includes(status)) return outcome;
    const remove = scopedCommand(scope.kind, 'remove', name);
    return {
      ...outcome,
      status: status === 'unchanged' ? 'skipped' : status,
      heldBack: heldBack ?? { code: 'revoked' },
      reason: `${obstacle.reason}; it stays installed until an update or \`${remove}\`${reason ? `; ${reason}` : ''}`,
    };
  });
}
