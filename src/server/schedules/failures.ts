import { mostFailuresInARow } from '../../protocol/schedules.ts';
import { recordAudit, theServer } from '../audit/record.ts';
import type { Transaction } from '../database/database.ts';

/** Counts how one firing ended, and switches the schedule off at the fifth failure in a row. */
export async function countOutcome(tx: Transaction, id: string, succeeded: boolean): Promise<void> {
  const schedule = await tx
    .updateTable('schedules')
    .set((column) => ({ failuresInARow: succeeded ? 0 : column('failuresInARow', '+', 1) }))
    .where('id', '=', id)
    .returning('failuresInARow')
    .executeTakeFirst();
  if (schedule && schedule.failuresInARow >= mostFailuresInARow)
    await disableSchedule(tx, id, `it failed ${mostFailuresInARow} times in a row`);
}

export async function disableSchedule(tx: Transaction, id: string, reason: string): Promise<void> {
  const schedule = await tx
    .updateTable('schedules')
    .set({ enabled: 0, nextAt: null, disabledReason: reason })
    .where('id', '=', id)
    .where('enabled', '=', 1)
    .returning(['name as target', 'projectId'])
    .executeTakeFirst();
  if (schedule) await recordAudit(tx, theServer, { action: 'schedule.disable', ...schedule, details: { reason } });
}
