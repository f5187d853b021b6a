import * as z from 'zod/mini';
import { personSchema, typedText, time } from './fields.ts';
import { page, paging } from './paging.ts';
import { defineRoutes } from './route.ts';
import { timeZone } from './time-zone.ts';

/** The shares of a limit, in percent, at which a budget alerts. */
export const alertThresholds = [50, 80, 100] as const;

/** From the last alert before the limit, the pages warn. */
export function isNearLimit({ spentUsd, limitUsd }: { spentUsd: number; limitUsd: number }): boolean {
  return spentUsd * 100 >= alertThresholds[1] * limitUsd;
}

const terms = {
  /** A week starts on Monday. */
  period: z.enum(['day', 'week', 'month']),
  timeZone,
  limitUsd: z.number().check(z.positive(), z.lte(1e9)),
  action: z.enum(['alert', 'stop']),
};

export const budgetSchema = z.object({
  id: z.string(),
  /** One of `project` and `user` is set. */
  project: z.nullable(z.object({ id: z.string(), name: z.string() })),
  user: z.nullable(personSchema),
  ...terms,
  periodStart: time,
  resetsAt: time,
  /** What the runs that were started in this period have cost so far. */
  spentUsd: z.number(),
  /** Runs of this period that used tokens at no known price. They count as zero. */
  unpricedRuns: z.int(),
  /** The thresholds reached in this period, lowest first. Each is also an audit entry, `budget.alert`. */
  alerts: z.array(z.object({ percent: z.int(), at: time })),
  /** It stops, and is used up. */
  stopped: z.boolean(),
  createdAt: time,
});
export type Budget = z.output<typeof budgetSchema>;

/**
 * A budget covers the runs of one project, or those of one member in any project; a schedule's or trigger's runs are
 * its owner's. While one whose action is `stop` is used up, starting a run is 409 `budget_exceeded` with
 * `details: {budgetId, resetsAt}`. Runs that have been accepted go on.
 */
export const budgetRoutes = defineRoutes({
  /** With `projectId`, those that would apply to a run that the caller starts there. */
  listBudgets: {
    method: 'GET',
    path: '/api/v1/budgets',
    access: 'member',
    summary: "List your own budgets and your projects'; an admin sees all",
    query: z.object({ ...paging, projectId: z.optional(typedText(100)) }),
    response: page(budgetSchema),
  },
  createBudget: {
    method: 'POST',
    path: '/api/v1/budgets',
    access: 'admin',
    summary: 'Set a budget for a project or a member',
    body: z
      .strictObject({
        projectId: z.optional(typedText(100)),
        userId: z.optional(typedText(100)),
        ...terms,
        timeZone: z._default(timeZone, 'UTC'),
      })
      .check(z.refine(({ projectId, userId }) => !projectId !== !userId, 'give either projectId or userId')),
    response: budgetSchema,
    errors: ['404 not_found'],
  },
  updateBudget: {
    method: 'PATCH',
    path: '/api/v1/budgets/:budgetId',
    access: 'admin',
    summary: 'Change a budget',
    body: z.partial(z.strictObject(terms)),
    response: budgetSchema,
  },
  deleteBudget: { method: 'DELETE', path: '/api/v1/budgets/:budgetId', access: 'admin', summary: 'Delete a budget' },
});
