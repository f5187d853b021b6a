import { sql } from 'kysely';
import { notFound } from '../../protocol/errors.ts';
import type { Run, TeamRunSummary } from '../../protocol/runs.ts';
import type { Queries } from '../database/database.ts';
import type { StoredDetails, StoredRequest, StoredSummary } from './tables.ts';

export const unfinished = ['queued', 'running'] as const;

// Subqueries: with joins, SQLite would read and sort every run of a member's projects to give one page.
export const projectName = sql<string>`(select name from projects where projects.id = "projectId")`;
const userName = sql<string>`(select name from users where users.id = "userId")`;

interface RunPlace {
  projectId: string;
  runId: string;
}

export function unfinishedRuns(db: Queries) {
  return db.selectFrom('runs').where('status', 'in', unfinished);
}

export function runSummaries(db: Queries) {
  return db
    .selectFrom('runs')
    .select(['id', 'number', 'runnerId', 'createdAt', 'projectId', 'userId', 'skill', 'origin', 'originId'])
    .select([
      'delivery',
      'cancelledBy',
      'status',
      'phase',
      'summary',
      projectName.as('projectName'),
      userName.as('userName'),
    ]);
}

export type SummaryRow = Awaited<ReturnType<ReturnType<typeof runSummaries>['execute']>>[number];

export function oneRun(db: Queries, { projectId, runId }: RunPlace) {
  return runSummaries(db).where('id', '=', runId).where('projectId', '=', projectId);
}

export function requireSummary(db: Queries, place: RunPlace): Promise<SummaryRow> {
  return oneRun(db, place).executeTakeFirstOrThrow(() => notFound('such run'));
}

export async function requireRun(db: Queries, place: RunPlace): Promise<Run> {
  const run = oneRun(db, place).select(['request', 'details']);
  const row = await run.executeTakeFirstOrThrow(() => notFound('such run'));
  const { project: _project, mentions: _mentions, ...request } = JSON.parse(row.request) as StoredRequest;
  return { ...toSummary(row), ...(JSON.parse(row.details) as StoredDetails), request };
}

export function toSummary(row: SummaryRow): TeamRunSummary {
  const { id, skill, origin, originId, status, phase, createdAt } = row;
  return {
    id,
    project: { id: row.projectId, name: row.projectName },
    skill,
    startedBy: { id: row.userId, name: row.userName },
    origin,
    originId,
    status,
    phase,
    cancelRequested: row.cancelledBy !== null,
    createdAt,
    ...(JSON.parse(row.summary) as StoredSummary),
  };
}
