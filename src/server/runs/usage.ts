import { sql, type Expression } from 'kysely';
import type { runRoutes, Usage } from '../../protocol/runs.ts';
import { groupBy } from '../../text/order.ts';
import { addDays, dateIn, startOf } from '../calendar.ts';
import type { Queries } from '../database/database.ts';
import type { RouteCall } from '../feature.ts';
import type { Store } from '../store.ts';
import { visibleRuns, type RunTable } from './history.ts';
import { projectName } from './queries.ts';

type Totals = Usage['total'];
/** Which rows of each table count. */
type Counted = Record<RunTable, Expression<boolean>>;

const mostSkills = 500;
const nothing: Totals = { runs: 0, costUsd: 0, unpricedRuns: 0, inputTokens: 0, outputTokens: 0 };

/** Sums of prices in binary fall a hair short: ten runs of ten cents must reach a dollar. */
export function roundCost(costUsd: number): number {
  return Math.round(costUsd * 1e8) / 1e8;
}

/** What the runs of a period cost, deleted ones included. It is one statement, so a run that is being deleted counts once. */
export async function spendingOf(db: Queries, counted: Counted, start: string, end: string): Promise<Totals> {
  const [runs, past] = sumsOf(db, counted, start, end);
  return added(await runs.unionAll(past).execute());
}

export async function readUsage(store: Store, { caller, query }: RouteCall<typeof runRoutes.getUsage>): Promise<Usage> {
  const { db } = store;
  const first = addDays(dateIn(query.timeZone, Date.now()), 1 - query.days);
  const starts = Array.from({ length: query.days + 1 }, (_, at) => startOf(addDays(first, at), query.timeZone));
  const counted = {
    runs: await visibleRuns(store, caller, query),
    pastSpending: await visibleRuns(store, caller, query, 'pastSpending'),
  };

  // SQLite knows no time zones, so each day is a range of its own.
  const byDay: Usage['byDay'] = [];
  for (let at = 0; at < query.days; at++)
    byDay.push({ day: addDays(first, at), ...(await spendingOf(db, counted, starts[at]!, starts[at + 1]!)) });

  const [runs, past] = sumsOf(db, counted, starts[0]!, starts.at(-1)!);
  const formerName = sql<string>`coalesce(${projectName}, nullif(max("projectName"), '') || ' (deleted)', 'Deleted projects')`;
  const [projects, skills] = await Promise.all([
    runs
      .select(['projectId', projectName.as('name')])
      .groupBy('projectId')
      .unionAll(past.select(['projectId', formerName.as('name')]).groupBy('projectId'))
      .execute(),
    runs
      .select('skill')
      .groupBy('skill')
      .unionAll(past.select('skill').where('skill', '!=', '').groupBy('skill'))
      .execute(),
  ]);
  return {
    total: added(byDay),
    byDay,
    byProject: dearestFirst(projects, ({ projectId }) => projectId),
    bySkill: dearestFirst(skills, ({ skill }) => skill).slice(0, mostSkills),
  };
}

function sumsOf(db: Queries, counted: Counted, start: string, end: string) {
  const sum = (column: string) => sql<number>`coalesce(sum(${sql.ref(column)}), 0)`;
  const sumsIn = (table: RunTable) =>
    db
      .selectFrom(table)
      .select([
        sql<number>`count(*)`.as('runs'),
        sum('costUsd').as('costUsd'),
        sum('unpriced').as('unpricedRuns'),
        sum('inputTokens').as('inputTokens'),
        sum('outputTokens').as('outputTokens'),
      ])
      .where(counted[table])
      .where('createdAt', '>=', start)
      .where('createdAt', '<', end);
  return [sumsIn('runs'), sumsIn('pastSpending')] as const;
}

function added(rows: Totals[]): Totals {
  const total = { ...nothing };
  for (const row of rows) for (const key of Object.keys(nothing) as (keyof Totals)[]) total[key] += row[key];
  return { ...total, costUsd: roundCost(total.costUsd) };
}

function dearestFirst<Row extends Totals>(rows: Row[], keyOf: (row: Row) => string): Row[] {
  return Array.from(groupBy(rows, keyOf).values(), (group) => ({ ...group[0], ...added(group) })).sort(
    (a, b) => b.costUsd - a.costUsd || b.runs - a.runs,
  );
}
