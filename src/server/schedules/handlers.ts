import { randomUUID } from 'node:crypto';
import { notFound } from '../../protocol/errors.ts';
import type { RunRequest } from '../../protocol/runs.ts';
import type { Schedule, scheduleRoutes } from '../../protocol/schedules.ts';
import { recordAudit } from '../audit/record.ts';
import { now } from '../clock.ts';
import { type Queries, underLock } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import type { Tables } from '../database/tables.ts';
import type { Services, Feature } from '../feature.ts';
import { requirePersona } from '../project-skills/personas.ts';
import { problemOf, requireOwner, requireRoom, requireUnchanged, takesOver } from '../runs/automations.ts';
import { settleRequest } from '../runs/queue.ts';
import { nextTime, requireCron } from './cron.ts';
import { fireDueSchedules } from './fire.ts';

type Terms = Pick<Schedule, 'name' | 'cron' | 'timeZone' | 'missed' | 'run' | 'enabled'>;

export function scheduleFeature(services: Services): Feature<typeof scheduleRoutes> {
  const { db, database } = services;
  return {
    handlers: {
      async listSchedules({ params, query }) {
        const byName = { by: { 'schedules.name': 'text', 'schedules.id': 'text' } } as const;
        const { items, next } = await readPage(schedulesOf(db, params.projectId), query, byName, (row) => row);
        return { items: await Promise.all(items.map((row) => toSchedule(db, row))), next };
      },

      async createSchedule({ caller, actor, params: { projectId }, body }) {
        await requirePersona(services, projectId, body.run.persona);
        return db.transaction().execute(async (tx) => {
          requireCron(body);
          await database.lock(tx, `runs/${projectId}`);
          await settleRequest(tx, projectId, caller, body.run);
          await requireRoom(tx, 'schedules', projectId);
          const id = randomUUID();
          await tx
            .insertInto('schedules')
            .values({ id, projectId, userId: caller.id, ...columnsOf(body), failuresInARow: 0, createdAt: now() })
            .execute();
          await recordAudit(tx, actor, { action: 'schedule.create', ...entryFor(projectId, body) });
          return requireSchedule(tx, projectId, id);
        });
      },

      async updateSchedule({ caller, actor, params: { projectId, scheduleId }, body: { was, ...body } }) {
        await requirePersona(services, projectId, body.run?.persona);
        return underLock(database, `runs/${projectId}`, async (tx) => {
          const before = await requireSchedule(tx, projectId, scheduleId);
          requireUnchanged(before, body, was);
          const terms = { ...before, ...body };
          if (body.enabled && !takesOver(body)) await requireOwner(tx, { projectId, userId: before.owner.id });
          if (body.enabled || takesOver(body)) {
            requireCron(terms);
            await settleRequest(tx, projectId, caller, terms.run);
          }
          const keepsItsTime = (['enabled', 'cron', 'timeZone'] as const).every((key) => terms[key] === before[key]);
          await tx
            .updateTable('schedules')
            .set({
              ...columnsOf(terms),
              ...(keepsItsTime && { nextAt: undefined }),
              ...(takesOver(body) && { userId: caller.id }),
              ...(terms.enabled && !before.enabled && { failuresInARow: 0, disabledReason: null }),
            })
            .where('id', '=', scheduleId)
            .execute();
          const after = await requireSchedule(tx, projectId, scheduleId);
          const edit = { before: auditedTerms(before), after: auditedTerms(after) };
          await recordAudit(tx, actor, { action: 'schedule.update', ...entryFor(projectId, terms), edit });
          return after;
        });
      },

      deleteSchedule: ({ actor, params: { projectId, scheduleId } }) =>
        db.transaction().execute(async (tx) => {
          const schedule = await requireSchedule(tx, projectId, scheduleId);
          await tx.deleteFrom('schedules').where('id', '=', scheduleId).execute();
          await recordAudit(tx, actor, { action: 'schedule.delete', ...entryFor(projectId, schedule) });
        }),

      async previewSchedule({ query }) {
        requireCron(query);
        const times = [];
        for (let at = nextTime(query); at && times.length < 5; at = nextTime(query, Date.parse(at))) times.push(at);
        return { times };
      },
    },
    chores: [{ name: 'fire schedules', everyMs: 1000, run: () => fireDueSchedules(services) }],
  };
}

function schedulesOf(db: Queries, projectId: string) {
  return db
    .selectFrom('schedules')
    .innerJoin('users', 'users.id', 'userId')
    .selectAll('schedules')
    .select('users.name as ownerName')
    .where('projectId', '=', projectId);
}

async function requireSchedule(db: Queries, projectId: string, id: string): Promise<Schedule> {
  const found = schedulesOf(db, projectId).where('schedules.id', '=', id);
  return toSchedule(db, await found.executeTakeFirstOrThrow(() => notFound('such schedule')));
}

async function toSchedule(db: Queries, stored: Tables['schedules'] & { ownerName: string }): Promise<Schedule> {
  const { userId, ownerName, ...row } = stored;
  return {
    ...row,
    owner: { id: userId, name: ownerName },
    enabled: row.enabled === 1,
    problem: await problemOf(db, stored),
    run: JSON.parse(row.run) as RunRequest,
    lastFiring: JSON.parse(row.lastFiring ?? 'null') as Schedule['lastFiring'],
  };
}

function columnsOf({ name, cron, timeZone, missed, run, enabled }: Terms) {
  const nextAt = enabled ? nextTime({ cron, timeZone }) : null;
  return { name, cron, timeZone, missed, run: JSON.stringify(run), enabled: enabled ? 1 : 0, nextAt } as const;
}

function entryFor(projectId: string, { name, cron, timeZone, enabled, run }: Terms) {
  return { target: name, projectId, details: { cron, timeZone, enabled, skill: run.skill, persona: run.persona } };
}

function auditedTerms({ name, cron, timeZone, missed, enabled, owner, run }: Schedule) {
  return { name, cron, timeZone, missed, enabled, owner: owner.name, ...run };
}
