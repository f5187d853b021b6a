import { ApiError } from '../../protocol/errors.ts';
import type { RunRequest } from '../../protocol/runs.ts';
import type { Schedule } from '../../protocol/schedules.ts';
import { oneLine } from '../../text/printable.ts';
import { actingAs } from '../audit/record.ts';
import { minute, now } from '../clock.ts';
import type { Transaction } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';
import type { Services } from '../feature.ts';
import { requireProject } from '../projects/projects.ts';
import { connectionOf } from '../runners/runners.ts';
import { requireOwner } from '../runs/automations.ts';
import { unfinishedRuns } from '../runs/queries.ts';
import { queueRun } from '../runs/queue.ts';
import { nextTime } from './cron.ts';
import { countOutcome, disableSchedule } from './failures.ts';

/** A firing may be this late, say while the server restarts and its runners dial again, and not count as missed. */
const graceMs = 2 * minute;

type Row = Tables['schedules'];
type Firing = Omit<NonNullable<Schedule['lastFiring']>, 'at'> & { runnerId?: string };

/** Every replica calls this. The one that moves a schedule's `nextAt` on has its row's lock, and alone fires it. */
export async function fireDueSchedules(services: Services): Promise<void> {
  const { db, log } = services;
  const due = db.selectFrom('schedules').selectAll().where('nextAt', '<=', now());
  for (const schedule of await due.orderBy('nextAt').execute()) {
    await fire(services, schedule).catch((error: unknown) =>
      log.error('a schedule failed', { id: schedule.id, error }),
    );
  }
}

async function fire(services: Services, due: Row): Promise<void> {
  const { db, database, bus } = services;
  const { runnerId } = await requireProject(db, due.projectId);
  const isOffline = runnerId !== null && !(await connectionOf(db, runnerId));
  const graceStart = now(-graceMs);

  const isLate = due.nextAt! < graceStart && (nextTime(due, Date.parse(graceStart)) ?? '~') > now();
  if (isOffline && due.missed === 'skip' && !isLate) return;
  const missedBecause = isOffline ? 'the runner was offline' : isLate ? 'its time had passed' : undefined;

  const firing = await db.transaction().execute(async (tx) => {
    // Before the row's lock, as when the project is deleted.
    await database.lock(tx, `runs/${due.projectId}`);
    const row = tx.updateTable('schedules').where('id', '=', due.id);
    const claim = row.set({ nextAt: nextTime(due) }).where('nextAt', '=', due.nextAt);
    const schedule = await claim.returningAll().executeTakeFirst();
    if (!schedule) return undefined;
    const { runnerId, ...outcome } = await start(services, tx, schedule, missedBecause);
    await row.set({ lastFiring: JSON.stringify({ at: now(), ...outcome }) }).execute();
    return { runnerId };
  });
  if (firing?.runnerId) bus.send('work', firing.runnerId, null);
}

async function start(services: Services, tx: Transaction, schedule: Row, missedBecause?: string): Promise<Firing> {
  const { id, projectId } = schedule;
  const skipped = (reason: string) => ({ outcome: 'skipped', runId: null, reason }) as const;
  try {
    const member = await requireOwner(tx, schedule);
    if (missedBecause && schedule.missed === 'skip') return skipped(missedBecause);
    const going = unfinishedRuns(tx).select('id').where('projectId', '=', projectId).where('originId', '=', id);
    if (await going.limit(1).executeTakeFirst()) return skipped('its last run was still going');
    const run = { projectId, member, request: JSON.parse(schedule.run) as RunRequest, originId: id };
    const queued = await queueRun(services, tx, actingAs(member), { ...run, origin: 'schedule' });
    return { outcome: 'started', ...queued, reason: null };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const reason = oneLine(error.message, 500);
    if (['budget_exceeded', 'rate_limited'].includes(error.code)) return skipped(reason);
    await (error.code === 'forbidden' ? disableSchedule(tx, id, reason) : countOutcome(tx, id, false));
    return { outcome: 'failed', runId: null, reason };
  }
}
