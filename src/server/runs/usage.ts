import { sql, type ExpressionBuilder } from 'kysely';
import type { runRoutes, Usage } from '../../protocol/runs.ts';
import { addDays, dateIn, quarterHour, startOf } from '../calendar.ts';
import type { Queries, Tables } from '../database/database.ts';
import { visibleProjects } from '../projects/projects.ts';
import type { Call } from '../subject.ts';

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

export async function readUsage(db: Queries, { caller, query }: Call<typeof runRoutes.getUsage>): Promise<Usage> {
  const { days, timeZone } = query;
  const first = addDays(dateIn(timeZone, Date.now()), 1 - days);
  let runs = db
    .selectFrom('runs')
    .select(totals)
    .where('runs.createdAt', '>=', startOf(first, timeZone))
    .where('projectId', 'in', visibleProjects(db, caller));
  for (const column of ['projectId', 'skill', 'userId'] as const) {
    if (query[column]) runs = runs.where(column, '=', query[column]);
  }

  // SQLite knows no time zones, so the database sums by quarters of an hour.
  const hour = sql<string>`substr("createdAt", 1, 13)`;
  const quarter = sql<number>`cast(substr("createdAt", 15, 2) as integer) / 15`;
  const dearest = runs.orderBy('costUsd', 'desc').orderBy('runs', 'desc');
  const [quarters, byProject, bySkill] = await Promise.all([
    runs
      .select([hour.as('hour'), quarter.as('quarter')])
      .groupBy([hour, quarter])
      .execute(),
    dearest
      .innerJoin('projects', 'projects.id', 'projectId')
      .select(['projectId', 'projects.name'])
      .groupBy(['projectId', 'projects.name'])
      .execute(),
    dearest.select('skill').groupBy('skill').limit(mostSkills).execute(),
  ]);

  const byDay = new Map(Array.from({ length: days }, (_, at) => [addDays(first, at), { ...nothing }]));
  const total = { ...nothing };
  for (const row of quarters) {
    const date = dateIn(timeZone, Date.parse(`${row.hour}:00Z`) + row.quarter * quarterHour);
    for (const sum of [total, byDay.get(date) ?? { ...nothing }])
      for (const key of Object.keys(nothing) as (keyof Totals)[]) sum[key] += row[key];
  }
  const rounded = <Row extends Totals>(row: Row) => ({ ...row, costUsd: roundCost(row.costUsd) });
  return {
    total: rounded(total),
    byDay: [...byDay].map(([day, sum]) => ({ day, ...rounded(sum) })),
    byProject: byProject.map(rounded),
    bySkill: bySkill.map(rounded),
  };
}
