import type { Expression } from 'kysely';
import type { Member } from '../../protocol/members.ts';
import type { runRoutes } from '../../protocol/runs.ts';
import type { Queries } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import { valuesMeant } from '../database/typed-filters.ts';
import type { Answer, RouteCall } from '../feature.ts';
import { projectsOf } from '../members/project-roles.ts';
import type { Store } from '../store.ts';
import { runSummaries, toSummary } from './queries.ts';

type ListRuns = typeof runRoutes.listRuns;

/** As a rule, each has fewer runs than the next. */
const filterNames = ['originId', 'userId', 'projectId', 'skill', 'status', 'origin'] as const;
type RunFilters = Partial<Record<(typeof filterNames)[number], string>>;

/** Runs, or what is left of deleted ones. */
export type RunTable = 'runs' | 'pastSpending';

export async function readRunHistory(store: Store, { caller, query }: RouteCall<ListRuns>): Promise<Answer<ListRuns>> {
  let runs = runSummaries(store.db).where(await visibleRuns(store, caller, query));
  if (query.since) runs = runs.where('createdAt', '>=', new Date(query.since).toISOString());
  if (query.before) runs = runs.where('createdAt', '<', new Date(query.before).toISOString());
  return readPage(runs, query, { by: { createdAt: 'text', number: 'integer' }, descending: true }, toSummary);
}

/** The condition for the runs that pass the filters, in the projects that a member may see. */
export async function visibleRuns(
  { db, database }: Store,
  member: Member,
  filters: RunFilters,
  table: RunTable = 'runs',
): Promise<Expression<boolean>> {
  // Named one by one, not by a subquery, so that the planner can tell a busy project from a quiet one.
  const projectId =
    member.role === 'admin' ? filters.projectId : (await projectsOf(db, member, filters.projectId)).map(({ id }) => id);
  const wanted = {
    ...filters,
    projectId,
    skill: filters.skill && (await skillsMeant(db, table, filters.skill)),
  };
  return database.matching(
    table,
    filterNames.map((name) => [name, wanted[name]]),
  );
}

/** A name that a run has exactly stands for no other among deleted runs either. */
async function skillsMeant(db: Queries, table: RunTable, typed: string): Promise<string[]> {
  const ofRuns = await valuesMeant(db, 'runs', 'skill', typed);
  return table === 'runs' || ofRuns.includes(typed) ? ofRuns : valuesMeant(db, table, 'skill', typed);
}
