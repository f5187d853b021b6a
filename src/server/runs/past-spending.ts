import { day, now } from '../clock.ts';
import type { Queries, Transaction } from '../database/database.ts';

/** Usage looks back a year at most, and budgets a month. */
const keptDays = 370;
const runsAtOnce = 500;

const spent = [
  'projectId',
  'userId',
  'skill',
  'createdAt',
  'costUsd',
  'unpriced',
  'inputTokens',
  'outputTokens',
] as const;

/** The only way to delete runs: what they cost stays in usage and budgets. Resolves to how many there were. */
export async function deleteRuns(tx: Transaction, numbers: number[]): Promise<number> {
  // Of two replicas that delete the same run, only one gets its row.
  const runs = await tx.deleteFrom('runs').where('number', 'in', numbers).returning(spent).execute();
  if (runs.length === 0) return 0;
  const projectIds = [...new Set(runs.map(({ projectId }) => projectId))];
  const projects = await tx.selectFrom('projects').select(['id', 'name']).where('id', 'in', projectIds).execute();
  const names = new Map(projects.map(({ id, name }) => [id, name]));
  const rows = runs.map((run) => ({ ...run, projectName: names.get(run.projectId) ?? '' }));
  await tx.insertInto('pastSpending').values(rows).execute();
  return runs.length;
}

/** Call it before a project is deleted. */
export async function keepSpending(tx: Transaction, projectId: string): Promise<void> {
  const runs = await tx.selectFrom('runs').select('number').where('projectId', '=', projectId).execute();
  for (const numbers = runs.map(({ number }) => number); numbers.length > 0;)
    await deleteRuns(tx, numbers.splice(0, runsAtOnce));
}

export async function forgetOldSpending(db: Queries): Promise<void> {
  await db
    .deleteFrom('pastSpending')
    .where('createdAt', '<', now(-keptDays * day))
    .execute();
}
