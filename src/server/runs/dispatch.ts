import { revokedKeys } from '../../protocol/directory.ts';
import { ApiError } from '../../protocol/errors.ts';
import type { TeamRules } from '../../protocol/link/commands.ts';
import { isFinal } from '../../protocol/run.ts';
import { oneLine } from '../../text/printable.ts';
import { inRounds } from '../background.ts';
import type { Spender } from '../budgets/budgets.ts';
import type { Queries } from '../database/database.ts';
import { revocationsIn } from '../directory/revocations.ts';
import type { Services } from '../feature.ts';
import { findMember } from '../members/members.ts';
import { askRunner, RunnerRefusal } from '../runners/relay.ts';
import { isBesideServer, presence, type Connection } from '../runners/runners.ts';
import { readSetting } from '../settings/settings.ts';
import { lateRefusal, mustWait } from './admission.ts';
import { unfinishedRuns } from './queries.ts';
import { endRun, recordResult } from './results.ts';
import type { StoredRequest } from './tables.ts';

/** Starting fetches from origin, so a runner is given only a few at a time. */
const mostStarting = 4;

/**
 * Returns the function that sends a connection what its runner's runs need: a start for each that it has not taken,
 * oldest first, and a cancel for each that someone wants stopped. Sending either twice does no harm.
 */
export function createDispatcher(services: Services, connection: Connection, isOpen: () => boolean): () => void {
  const { db, background } = services;
  const { runnerId } = connection;
  const underWay = { start: new Set<string>(), cancel: new Set<string>() };

  const round = inRounds(async () => {
    // A command that ends while the rows are read must not be sent again on the strength of them.
    const busy = { start: new Set(underWay.start), cancel: new Set(underWay.cancel) };
    if (!isOpen()) return;
    const runs = needingCommands(db)
      .select(['id', 'cancelledBy', 'delivery', 'projectId', 'userId'])
      .where('runnerId', '=', runnerId);
    for (const { id, cancelledBy, delivery, ...spender } of await runs.orderBy('number').execute()) {
      const kind = cancelledBy === null ? 'start' : 'cancel';
      if (busy[kind].has(id) || (kind === 'start' && underWay.start.size >= mostStarting)) continue;
      if (kind === 'start' && delivery === 'waiting' && !(await mayStart(id, spender))) continue;
      const input = kind === 'start' ? await claim(db, id) : { runId: id };
      if (!input || !isOpen()) continue;
      underWay[kind].add(id);
      const asking =
        'project' in input
          ? askRunner(services, connection, 'startRun', input)
          : askRunner(services, connection, 'cancelRun', input);
      background.start('sending a run', settle(kind, id, asking));
    }
  });
  const dispatch = () => background.start('sending runs', round());

  async function mayStart(runId: string, spender: Spender): Promise<boolean> {
    const run = { ...spender, runnerId };
    // In this order, so that the cost of the run whose place it takes is counted.
    const isEarly = await mustWait(db, run, connection.places);
    const refusal = await lateRefusal(db, run, runId);
    if (refusal) await endRun(services, { runnerId, runId }, 'cancelled', `it was not started: ${refusal}`);
    return !refusal && !isEarly;
  }

  async function settle(kind: 'start' | 'cancel', runId: string, asking: ReturnType<typeof askRunner<'startRun'>>) {
    const run = { runnerId, runId };
    let isSettled = false;
    try {
      const result = await asking;
      await recordResult(services, run, result);
      isSettled = kind === 'start' || isFinal(result.status);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      isSettled = isLastWord(kind, error);
      if (isSettled && kind === 'start')
        await endRun(services, run, 'failed', `the runner did not start it: ${error.message}`);
      else if (isSettled) await endRun(services, run, 'cancelled', 'cancelled before the runner started it');
    } finally {
      const release = () => {
        underWay[kind].delete(runId);
        if (isOpen()) dispatch();
      };
      if (isSettled) release();
      else setTimeout(release, presence.everyMs / 2).unref();
    }
  }

  return dispatch;
}

export async function runnersWithWork(db: Queries): Promise<Set<string>> {
  return new Set((await needingCommands(db).select('runnerId').distinct().execute()).map(({ runnerId }) => runnerId));
}

function needingCommands(db: Queries) {
  return unfinishedRuns(db).where((is) => is('delivery', '!=', 'taken').or('cancelledBy', 'is not', null));
}

/** Marks a run as sent, unless a cancel got to its row first, and returns the command's input. */
async function claim(db: Queries, runId: string) {
  const row = await db
    .updateTable('runs')
    .set({ delivery: 'sent' })
    .where('id', '=', runId)
    .where('status', '=', 'queued')
    .where('delivery', '!=', 'taken')
    .where('cancelledBy', 'is', null)
    .returning(['request', 'userId', 'runnerId'])
    .executeTakeFirst();
  if (!row) return undefined;
  const skills = db.selectFrom('accountSkills').select('name').where('userId', '=', row.userId);
  const withAccountSkills = (await skills.limit(1).executeTakeFirst()) !== undefined;
  const runner = await db.selectFrom('runners').selectAll().where('id', '=', row.runnerId).executeTakeFirst();
  const mustEnclose = runner && isBesideServer(runner) && (await findMember(db, 'id', row.userId))?.role !== 'admin';
  return {
    runId,
    ...(JSON.parse(row.request) as StoredRequest),
    withAccountSkills,
    ...(mustEnclose && { mustEnclose }),
    team: await teamRules(db),
  };
}

export async function teamRules(db: Queries): Promise<TeamRules> {
  const revoked = (await revocationsIn(db)).flatMap((item) =>
    revokedKeys(item).map((digest) => ({ digest, reason: oneLine(item.reason, 200) })),
  );
  return { policy: { ...(await readSetting(db, 'policy'))?.policy }, revoked };
}

/** Whether asking again would be of no use. */
function isLastWord(kind: 'start' | 'cancel', error: ApiError): boolean {
  if (!(error instanceof RunnerRefusal)) return error.code === 'bad_answer';
  return kind === 'start' ? error.code !== 'unavailable' : error.code === 'run_not_found';
}
