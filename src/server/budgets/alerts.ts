import { alertThresholds, type Budget } from '../../protocol/budgets.ts';
import { recordAudit, theServer } from '../audit/record.ts';
import { now } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import type { Services } from '../feature.ts';
import { roundCost } from '../runs/usage.ts';
import { allBudgets, budgetsOver, budgetName, toBudget, type BudgetRow, type Spender } from './budgets.ts';

export function thresholdsReached({ spentUsd, limitUsd }: Budget): number[] {
  return alertThresholds.filter((percent) => spentUsd >= roundCost((limitUsd * percent) / 100));
}

/** Raises each alert once a period, whichever replica comes to it first. Without a spender, for every budget. */
export async function raiseAlerts(db: Queries, spender?: Spender): Promise<void> {
  for (const row of await (spender ? budgetsOver(db, spender) : allBudgets(db)).execute()) await raiseAlertsOf(db, row);
}

export async function raiseAlertsOf(db: Queries, row: BudgetRow): Promise<void> {
  const budget = await toBudget(db, row);
  const { id: budgetId, periodStart, spentUsd, limitUsd, alerts } = budget;
  for (const percent of thresholdsReached(budget)) {
    if (alerts.some((raised) => raised.percent === percent)) continue;
    await db.transaction().execute(async (tx) => {
      const { numInsertedOrUpdatedRows } = await tx
        .insertInto('budgetAlerts')
        .values({ budgetId, periodStart, percent, at: now() })
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirst();
      if (!numInsertedOrUpdatedRows) return;
      const entry = { target: budgetName(row), projectId: row.projectId ?? undefined };
      await recordAudit(tx, theServer, { action: 'budget.alert', ...entry, details: { percent, spentUsd, limitUsd } });
    });
  }
}

/** Stands in a run's `cancelledBy` where no member asked. */
export const byBudget = 'budget';

/** Cancels the runs that wait in a runner's own queue under any of a spender's budgets that has stopped. */
export async function stopQueuedRuns(services: Services, spender: Spender): Promise<void> {
  for (const row of await budgetsOver(services.db, spender).execute()) await stopQueuedRunsOf(services, row);
}

export async function stopQueuedRunsOf({ db, bus }: Services, row: BudgetRow): Promise<void> {
  if (row.action !== 'stop' || !(await toBudget(db, row)).stopped) return;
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
