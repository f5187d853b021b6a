import type { Queries } from '../database/database.ts';
import type { Services } from '../feature.ts';
import { unfinishedRuns } from './queries.ts';
import { endRun } from './results.ts';

/** Read before a runner's socket opens, so that its hello, however late it is handled, is not held against later runs. */
export async function takenRuns(db: Queries, runnerId: string): Promise<string[]> {
  const taken = unfinishedRuns(db).select('id').where('runnerId', '=', runnerId).where('delivery', '=', 'taken');
  return (await taken.execute()).map(({ id }) => id);
}

/** A run that a runner took and no longer knows may have done its work, so it is failed, never started again. */
export async function failLostRuns(services: Services, runnerId: string, taken: string[], known: string[]) {
  const remembered = new Set(known);
  for (const runId of taken.filter((id) => !remembered.has(id)))
    await endRun(services, { runnerId, runId }, 'failed', 'the runner lost its record of it');
}

export async function failOrphanedRuns(services: Services): Promise<void> {
  const { db } = services;
  const orphans = unfinishedRuns(db).where('runnerId', 'not in', db.selectFrom('runners').select('id'));
  for (const run of await orphans.select(['id as runId', 'runnerId']).execute())
    await endRun(services, run, 'failed', 'its runner was deleted');
}
