import type { Services } from '../feature.ts';
import { allBudgets, budgetsOver, toBudget, type Spender } from './budgets.ts';

/** Stands in a run's `cancelledBy` where no member asked. */
export const byBudget = 'budget';

/** Cancels the runs that wait in a runner's own queue under a budget that has stopped. Without a spender, under any. */
export async function stopQueuedRuns({ db, bus }: Services, spender?: Spender): Promise<void> {
  for (const row of await (spender ? budgetsOver(db, spender) : allBudgets(db))
    .where('action', '=', 'stop')
    .execute()) {
    if (!(await toBudget(db, row)).stopped) continue;
    const queued = await db
      .updateTable('runs')
      .set({ cancelledBy: byBudget })
      .where('status', '=', 'queued')
      .where('delivery', '!=', 'waiting')
      .where('cancelledBy', 'is', null)
      .where(row.projectId ? 'projectId' : 'userId', '=', (row.projectId ?? row.userId)!)
      .returning('runnerId')
      .execute();
    for (const runnerId of new Set(queued.map((run) => run.runnerId))) bus.send('work', runnerId, null);
  }
}
