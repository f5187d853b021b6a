import { randomUUID } from 'node:crypto';
import { notFound } from '../../protocol/errors.ts';
import { pathOf } from '../../protocol/route.ts';
import type { RunRequest } from '../../protocol/runs.ts';
import { triggerRoutes, type Trigger, type TriggerField } from '../../protocol/triggers.ts';
import { recordAudit } from '../audit/record.ts';
import { day, now } from '../clock.ts';
import { type Queries, type Transaction, underLock } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import type { Tables } from '../database/tables.ts';
import type { Caller, Services, Feature } from '../feature.ts';
import { requirePersona } from '../project-skills/personas.ts';
import { problemOf, requireOwner, requireRoom, requireUnchanged, takesOver } from '../runs/automations.ts';
import { settleRequest } from '../runs/queue.ts';
import { newSigningSecret } from '../secret.ts';
import { requireTemplate } from './arguments.ts';
import { deliver, forgetOldDeliveries } from './deliver.ts';

type Terms = Pick<Trigger, 'name' | 'run' | 'fields' | 'perHour' | 'enabled'>;
type Place = { projectId: string; triggerId: string };

export function triggerFeature(services: Services): Feature<typeof triggerRoutes> {
  const { db, database, url } = services;

  async function toTrigger(from: Queries, stored: Tables['triggers'] & { ownerName: string }): Promise<Trigger> {
    const { userId, ownerName, secret: _, ...row } = stored;
    return {
      ...row,
      url: url + pathOf(triggerRoutes.fireTrigger, { params: { triggerId: row.id } }),
      owner: { id: userId, name: ownerName },
      enabled: row.enabled === 1,
      problem: await problemOf(from, stored),
      run: JSON.parse(row.run) as RunRequest,
      fields: JSON.parse(row.fields) as TriggerField[],
    };
  }

  async function requireTrigger(from: Queries, { projectId, triggerId }: Place): Promise<Trigger> {
    const found = triggersOf(from, projectId).where('triggers.id', '=', triggerId);
    return toTrigger(from, await found.executeTakeFirstOrThrow(() => notFound('such trigger')));
  }

  /** Stores a change. Unless it only switches the trigger off, the caller must be allowed to run what it runs. */
  async function change(
    tx: Transaction,
    place: Place,
    changes: Partial<Terms>,
    caller: Caller,
    { secret, was }: { secret?: Buffer; was?: object },
  ) {
    await database.lock(tx, `runs/${place.projectId}`);
    const before = await requireTrigger(tx, place);
    requireUnchanged(before, changes, was);
    const terms = { ...before, ...changes };
    const isTakenOver = secret !== undefined || takesOver(changes);
    if (changes.enabled && !isTakenOver) await requireOwner(tx, { ...place, userId: terms.owner.id });
    if (changes.enabled || isTakenOver) await requireTerms(tx, place.projectId, caller, terms);
    const columns = { ...columnsOf(terms), userId: isTakenOver ? caller.id : undefined, secret };
    await tx.updateTable('triggers').set(columns).where('id', '=', place.triggerId).execute();
    const trigger = await requireTrigger(tx, place);
    return { trigger, edit: { before: auditedTerms(before), after: auditedTerms(trigger) } };
  }

  return {
    handlers: {
      async listTriggers({ params, query }) {
        const byName = { by: { 'triggers.name': 'text', 'triggers.id': 'text' } } as const;
        const { items, next } = await readPage(triggersOf(db, params.projectId), query, byName, (row) => row);
        return { items: await Promise.all(items.map((row) => toTrigger(db, row))), next };
      },

      async createTrigger({ caller, actor, params: { projectId }, body }) {
        await requirePersona(services, projectId, body.run.persona);
        const id = randomUUID();
        const { secret, sealed } = await newSigningSecret(services, `trigger/${id}`);
        return underLock(database, `runs/${projectId}`, async (tx) => {
          await requireTerms(tx, projectId, caller, body);
          await requireRoom(tx, 'triggers', projectId);
          await tx
            .insertInto('triggers')
            .values({ id, projectId, userId: caller.id, ...columnsOf(body), secret: sealed, createdAt: now() })
            .execute();
          const trigger = await requireTrigger(tx, { projectId, triggerId: id });
          await recordAudit(tx, actor, { action: 'trigger.create', ...entryFor(trigger) });
          return { ...trigger, secret };
        });
      },

      async updateTrigger({ caller, actor, params, body }) {
        await requirePersona(services, params.projectId, body.run?.persona);
        return db.transaction().execute(async (tx) => {
          const { was, ...changes } = body;
          const { trigger, edit } = await change(tx, params, changes, caller, { was });
          await recordAudit(tx, actor, { action: 'trigger.update', ...entryFor(trigger), edit });
          return trigger;
        });
      },

      async rotateTriggerSecret({ caller, actor, params }) {
        const { secret, sealed } = await newSigningSecret(services, `trigger/${params.triggerId}`);
        return db.transaction().execute(async (tx) => {
          const { trigger, edit } = await change(tx, params, {}, caller, { secret: sealed });
          await recordAudit(tx, actor, { action: 'trigger.rotate-secret', ...entryFor(trigger), edit });
          return { ...trigger, secret };
        });
      },

      deleteTrigger: ({ actor, params }) =>
        db.transaction().execute(async (tx) => {
          const trigger = await requireTrigger(tx, params);
          await tx.deleteFrom('triggers').where('id', '=', trigger.id).execute();
          await recordAudit(tx, actor, { action: 'trigger.delete', ...entryFor(trigger) });
        }),

      async listDeliveries({ params, query }) {
        const { id } = await requireTrigger(db, params);
        const deliveries = db.selectFrom('deliveries').select(['id', 'at', 'runId', 'refusal']);
        const newestFirst = { by: { at: 'text', id: 'text' }, descending: true } as const;
        return readPage(deliveries.where('triggerId', '=', id), query, newestFirst, (row) => row);
      },

      fireTrigger: (call) => deliver(services, call),
    },
    chores: [{ name: 'forget old deliveries', everyMs: day, run: () => forgetOldDeliveries(db) }],
  };
}

function triggersOf(db: Queries, projectId: string) {
  return db
    .selectFrom('triggers')
    .innerJoin('users', 'users.id', 'userId')
    .selectAll('triggers')
    .select('users.name as ownerName')
    .where('projectId', '=', projectId);
}

async function requireTerms(db: Queries, projectId: string, owner: Caller, { run, fields }: Terms): Promise<void> {
  requireTemplate(run.arguments, fields);
  await settleRequest(db, projectId, owner, run);
}

function columnsOf({ name, run, fields, perHour, enabled }: Terms) {
  return { name, run: JSON.stringify(run), fields: JSON.stringify(fields), perHour, enabled: enabled ? 1 : 0 } as const;
}

function entryFor({ name, projectId, enabled, run, fields }: Trigger) {
  return {
    target: name,
    projectId,
    details: { enabled, skill: run.skill, persona: run.persona, fields: fields.map(({ path }) => path) },
  };
}

function auditedTerms({ name, fields, perHour, enabled, owner, run }: Trigger) {
  return { name, fields, perHour, enabled, owner: owner.name, ...run };
}
