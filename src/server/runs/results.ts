import {
  isFinal,
  noResult,
  runCaps,
  runPhases,
  type FinalStatus,
  type RunResult,
  type RunStatus,
} from '../../protocol/run.ts';
import { oneLine } from '../../text/printable.ts';
import { recordAudit, theServer } from '../audit/record.ts';
import { raiseAlerts, byBudget, stopQueuedRuns } from '../budgets/alerts.ts';
import { now } from '../clock.ts';
import type { Transaction } from '../database/database.ts';
import type { Services } from '../feature.ts';
import { countOutcome } from '../schedules/failures.ts';
import { unfinished } from './queries.ts';
import { resultColumns } from './result-columns.ts';
import type { StoredDetails, StoredSummary } from './tables.ts';

/** Every change names the runner too, so that none can speak for another's run. */
export interface RunOnRunner {
  runnerId: string;
  runId: string;
}

const told = ['id', 'projectId', 'userId', 'skill', 'origin', 'originId', 'status', 'costUsd', 'cancelledBy'] as const;

/**
 * Stores what a runner says of a run. Results may come late or twice: a run never goes back a phase, and it ends once.
 * After that only the state of its pull request can change.
 */
export async function recordResult(services: Services, run: RunOnRunner, result: RunResult): Promise<void> {
  const { db, bus } = services;
  const columns = { ...resultColumns(result), delivery: 'taken' as const };
  const changed = isFinal(result.status)
    ? await db.transaction().execute(async (tx) => (await end(tx, run, columns)) ?? notePullRequest(tx, run, columns))
    : await update(db, run)
        .set(columns)
        .where('phase', 'in', runPhases.slice(0, runPhases.indexOf(result.phase) + 1))
        .executeTakeFirst();
  if (!changed) return;
  bus.publish('run', run.runId, null);
  if (changed.costUsd > 0) {
    await raiseAlerts(db, changed);
    await stopQueuedRuns(services, changed);
  }
  // A run may be waiting for its place.
  if (isFinal(result.status)) bus.send('work', run.runnerId, null);
}

/** Ends a run for which its runner will send no result, and keeps what it had reported. Publish `run` after. */
export async function abandonRun(tx: Transaction, run: RunOnRunner, status: FinalStatus, reason: string) {
  const row = await update(tx, run).set({ phase: 'done' }).returning(['summary', 'details']).executeTakeFirst();
  if (!row) return;
  const known = { ...(JSON.parse(row.summary) as StoredSummary), ...(JSON.parse(row.details) as StoredDetails) };
  const outcome = { status, phase: 'done', reason: oneLine(reason, runCaps.line), finishedAt: now() } as const;
  await end(tx, run, resultColumns({ ...noResult, ...known, ...outcome }));
}

export async function endRun({ db, bus }: Services, run: RunOnRunner, status: FinalStatus, reason: string) {
  await db.transaction().execute((tx) => abandonRun(tx, run, status, reason));
  bus.publish('run', run.runId, null);
}

/** It takes the row's lock and then reads the status, so of two that end a run only one finds it. */
function update(db: Services['db'], { runnerId, runId }: RunOnRunner) {
  return db
    .updateTable('runs')
    .where('id', '=', runId)
    .where('runnerId', '=', runnerId)
    .where('status', 'in', unfinished)
    .returning(told);
}

async function end(tx: Transaction, run: RunOnRunner, columns: ReturnType<typeof resultColumns>) {
  const row = await update(tx, run).set(columns).executeTakeFirst();
  if (!row) return undefined;
  const { id, projectId, skill, status, costUsd } = row;
  const reason = row.cancelledBy && reasonAfterCancel(row.cancelledBy, status);
  if (reason) {
    const summary = JSON.stringify({ ...(JSON.parse(columns.summary) as StoredSummary), reason });
    await tx.updateTable('runs').set({ summary }).where('id', '=', id).execute();
  }
  await recordAudit(tx, theServer, {
    action: 'run.finish',
    target: id,
    projectId,
    details: { skill, status, costUsd },
  });
  if (row.origin === 'schedule' && status !== 'cancelled')
    await countOutcome(tx, row.originId!, status === 'succeeded');
  return row;
}

function reasonAfterCancel(cancelledBy: string, status: RunStatus): string | undefined {
  if (status === 'succeeded') return 'the cancel came too late: the run had finished or begun to push';
  return status === 'cancelled' && cancelledBy === byBudget ? 'a budget was used up while it was queued' : undefined;
}

async function notePullRequest(tx: Transaction, { runnerId, runId }: RunOnRunner, columns: { summary: string }) {
  const { pullRequest } = JSON.parse(columns.summary) as StoredSummary;
  if (!pullRequest) return undefined;
  const runs = tx.selectFrom('runs').select('summary').where('runnerId', '=', runnerId);
  const row = await runs.where('id', '=', runId).executeTakeFirst();
  const stored = row && (JSON.parse(row.summary) as StoredSummary);
  if (stored?.pullRequest?.url !== pullRequest.url || pullRequest.state === 'open') return undefined;
  const summary = JSON.stringify({ ...stored, pullRequest: { ...stored.pullRequest, state: pullRequest.state } });
  return tx.updateTable('runs').set({ summary }).where('id', '=', runId).returning(told).executeTakeFirst();
}
