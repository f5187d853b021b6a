import type { Budget } from '../../protocol/budgets.ts';
import { ApiError } from '../../protocol/errors.ts';
import { dollars, timeInWords } from '../../text/wording.ts';
import { periodAt } from '../calendar.ts';
import type { Queries } from '../database/database.ts';
import { matchingAll } from '../database/filters.ts';
import type { Tables } from '../database/tables.ts';
import { spendingOf } from '../runs/usage.ts';

export interface Spender {
  projectId: string;
  userId: string;
}

export type BudgetRow = Tables['budgets'] & { projectName: string | null; userName: string | null };

export function allBudgets(db: Queries) {
  return db
    .selectFrom('budgets')
    .leftJoin('projects', 'projects.id', 'projectId')
    .leftJoin('users', 'users.id', 'userId')
    .selectAll('budgets')
    .select(['projects.name as projectName', 'users.name as userName']);
}

export function budgetsOver(db: Queries, { projectId, userId }: Spender) {
  return allBudgets(db).where((is) => is('projectId', '=', projectId).or('userId', '=', userId));
}

export function budgetName({ period, projectName, userName }: BudgetRow): string {
  return `the ${period === 'day' ? 'daily' : `${period}ly`} budget of ${projectName ?? userName}`;
}

/** A budget with its current period's spending. */
export async function toBudget(db: Queries, row: BudgetRow): Promise<Budget> {
  const { projectId, userId, projectName, userName, ...terms } = row;
  const { start, end } = periodAt(row.period, row.timeZone);
  const own = matchingAll([projectId ? ['projectId', projectId] : ['userId', userId!]]);
  const { costUsd: spentUsd, unpricedRuns } = await spendingOf(db, { runs: own, pastSpending: own }, start, end);
  const alerts = db.selectFrom('budgetAlerts').select(['percent', 'at']).where('budgetId', '=', row.id);
  return {
    ...terms,
    project: projectId ? { id: projectId, name: projectName! } : null,
    user: userId ? { id: userId, name: userName! } : null,
    periodStart: start,
    resetsAt: end,
    spentUsd,
    unpricedRuns,
    alerts: await alerts.where('periodStart', '=', start).orderBy('percent').execute(),
    stopped: row.action === 'stop' && spentUsd >= row.limitUsd,
  };
}

/** Of several that are used up, the refusal names the one that resets last. */
export async function requireBudget(db: Queries, spender: Spender): Promise<void> {
  let worst: (Budget & { name: string }) | undefined;
  for (const row of await budgetsOver(db, spender).where('action', '=', 'stop').execute()) {
    const budget = await toBudget(db, row);
    if (budget.stopped && budget.resetsAt > (worst?.resetsAt ?? '')) worst = { ...budget, name: budgetName(row) };
  }
  if (!worst) return;
  const { id: budgetId, name, limitUsd, resetsAt, timeZone } = worst;
  throw new ApiError(
    409,
    'budget_exceeded',
    `${name}, ${dollars(limitUsd)}, is used up until ${timeInWords(resetsAt, timeZone)}`,
    {
      hint: 'wait for it to reset, or ask an admin to raise it',
      details: { budgetId, resetsAt },
    },
  );
}
