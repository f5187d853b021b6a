import { isPinned } from '../../project/lock-entry.ts';
import { Placements } from '../../project/placements.ts';
import { scopedCommand } from '../../project/scoped-command.ts';
import type { Context } from '../../settings/context.ts';
import { inBatches } from '../../sources/in-batches.ts';
import { revocationFinder } from '../../trust/refusals-here.ts';
import type { Outcome } from '../pipeline.ts';
import type { Selected } from './locked-selection.ts';

/** Where an update leaves a revoked version installed, says that first, whatever kept the update away. */
export async function markStillRevoked(
  context: Context,
  { lock, scope }: Pick<Selected, 'lock' | 'scope'>,
  outcomes: Outcome[],
): Promise<Outcome[]> {
  const refusalsOf = await revocationFinder(context, scope.kind === 'global');
  if (!refusalsOf) return outcomes;
  const placements = new Placements(context, scope);
  const marked = async (outcome: Outcome): Promise<Outcome> => {
    const { name, status, reason, heldBack } = outcome;
    const entry = lock.skills.get(name);
    if (!isPinned(entry) || !['unchanged', 'skipped', 'failed'].includes(status)) return outcome;
    const [obstacle] = await refusalsOf(placements.of(name, entry)[0]!.path, name);
    if (!obstacle) return outcome;
    const remove = scopedCommand(scope.kind, 'remove', name);
    return {
      ...outcome,
      status: status === 'unchanged' ? 'skipped' : status,
      heldBack: heldBack ?? { code: 'revoked' },
      reason: `${obstacle.reason}; it stays installed until an update or \`${remove}\`${reason ? `; ${reason}` : ''}`,
    };
  };
  return inBatches(outcomes, marked);
}
