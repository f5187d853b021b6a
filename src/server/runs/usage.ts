import { sql, type ExpressionBuilder } from 'kysely';
import type { runRoutes, Usage } from '../../protocol/runs.ts';
import { addDays, dateIn, startOf } from '../calendar.ts';
import type { Tables } from '../database/tables.ts';
import type { RouteCall } from '../feature.ts';
import type { Store } from '../store.ts';
import { visibleRuns } from './history.ts';
import { projectName } from './queries.ts';

type Totals = Usage['total'];

const mostSkills = 500;
const nothing: Totals = { runs: 0, costUsd: 0, unpricedRuns: 0, inputTokens: 0, outputTokens: 0 };

/** The columns of `Totals`. */
export function totals({ fn }: ExpressionBuilder<Tables, 'runs'>) {
  const sum = (column: string) => sql<number>`coalesce(sum(${sql.ref(column)}), 0)`;
  return [
    fn.countAll<number>().as('runs'),
    sum('costUsd').as('costUsd'),
    sum('unpriced').as('unpricedRuns'),
    sum('inputTokens').as('inputTokens'),
    sum('outputTokens').as('outputTokens'),
  ];
}

/** Sums of prices in binary fall a hair short: ten runs of ten cents must reach a dollar. */
export function roundCost(costUsd: number): number {
  return Math.round(costUsd * 1e8) / 1e8;
}

export async function readUsage(store: Store, { caller, query }: RouteCall<typeof runRoutes.getUsage>): Promise<Usage> {
  const { db } = store;
  const first = addDays(dateIn(query.timeZone, Date.now()), 1 - query.days);
  const starts = Array.from({ length: query.days + 1 }, (_, at) => startOf(addDays(first, at), query.timeZone));
  const runs = db
    .selectFrom('runs')
    .select(totals)
    .where(await visibleRuns(store, caller, query));
  const between = (start: string, end: string) => runs.where('createdAt', '>=', start).where('createdAt', '<', end);

  // SQLite knows no time zones, so each day is a range of its own.
  const byDay: Usage['byDay'] = [];
  const total = { ...nothing };
  for (let at = 0; at < query.days; at++) {
    const sums = await between(starts[at]!, starts[at + 1]!).executeTakeFirstOrThrow();
    byDay.push({ day: addDays(first, at), ...sums });
    for (const key of Object.keys(nothing) as (keyof Totals)[]) total[key] += sums[key];
  }
  const dearest = between(starts[0]!, starts.at(-1)!).orderBy('costUsd', 'desc').orderBy('runs', 'desc');
  const [byProject, bySkill] = await Promise.all([
    dearest
      .select(['projectId', projectName.as('name')])
      .groupBy('projectId')
      .execute(),
    dearest.select('skill').groupBy('skill').limit(mostSkills).execute(),
  ]);
  const rounded = <Row extends Totals>(row: Row) => ({ ...row, costUsd: roundCost(row.costUsd) });
  return {
    total: rounded(total),
    byDay: byDay.map(rounded),
    byProject: byProject.map(rounded),
    bySkill: bySkill.map(rounded),
  };
}
