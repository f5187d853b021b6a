import { sql } from 'kysely';
import { day, now } from '../clock.ts';
import type { Queries, Transaction } from '../database/database.ts';

declare module '../database/database.ts' {
  interface Tables {
    /** What the runs of deleted projects cost. */
    pastSpending: { userId: string; createdAt: string; costUsd: number; unpriced: number };
  }
}

const longestPeriodMs = 32 * day;

/** Call it before a project's runs are deleted, so that they still count in their members' budgets. */
export async function keepSpending(tx: Transaction, projectId: string): Promise<void> {
  const since = now(-longestPeriodMs);
  const columns = ['userId', 'createdAt', 'costUsd', 'unpriced'] as const;
  const runs = tx.selectFrom('runs').select(columns).where('projectId', '=', projectId).where('createdAt', '>=', since);
  await tx.deleteFrom('pastSpending').where('createdAt', '<', since).execute();
  await tx.insertInto('pastSpending').columns(columns).expression(runs).execute();
}

export function pastSpendingOf(db: Queries, userId: string, since: string) {
  return db
    .selectFrom('pastSpending')
    .select([
      sql<number>`coalesce(sum("costUsd"), 0)`.as('costUsd'),
      sql<number>`coalesce(sum(unpriced), 0)`.as('unpricedRuns'),
    ])
    .where('userId', '=', userId)
    .where('createdAt', '>=', since)
    .executeTakeFirstOrThrow();
}
