import { ApiError } from '../../protocol/errors.ts';
import type { RunRequest } from '../../protocol/runs.ts';
import { triggerHeaders, triggerLimits, type TriggerField, type triggerRoutes } from '../../protocol/triggers.ts';
import { skillWordsIn } from '../../skill/mentions.ts';
import { actingAs, type Actor } from '../audit/record.ts';
import { day, minute, now } from '../clock.ts';
import { type Queries, type Transaction, underLock } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';
import type { RouteCall, Services } from '../feature.ts';
import { readBody } from '../http/input.ts';
import { requireOwner } from '../runs/automations.ts';
import { queueRun } from '../runs/queue.ts';
import { badSignature, requireSignature } from '../secret.ts';
import { fillArguments } from './arguments.ts';

type Row = Tables['triggers'];

const hour = 60 * minute;

/** Checks a delivery and starts its run. Only one that is signed leaves any trace, or counts towards the rate. */
export async function deliver(services: Services, call: RouteCall<typeof triggerRoutes.fireTrigger>) {
  const { database, bus } = services;
  const { trigger, id, payload } = await authenticate(services, call);
  const outcome = await underLock(database, `runs/${trigger.projectId}`, async (tx) => {
    await requireNewAndInRate(tx, trigger, id);
    const started = await start(services, tx, call.actor, trigger, payload).catch((error: unknown) =>
      error instanceof ApiError ? error : Promise.reject(error),
    );
    const result = started instanceof ApiError ? { refusal: started.code } : { runId: started.runId };
    await tx
      .insertInto('deliveries')
      .values({ triggerId: trigger.id, id, at: now(), ...result })
      .execute();
    return started;
  });
  if (outcome instanceof ApiError) throw outcome;
  bus.send('work', outcome.runnerId, null);
  return { runId: outcome.runId };
}

/** Long after its timestamp has gone stale, so forgetting a delivery lets nobody replay it. */
export async function forgetOldDeliveries(db: Queries): Promise<void> {
  await db
    .deleteFrom('deliveries')
    .where('at', '<', now(-30 * day))
    .execute();
}

async function authenticate(
  services: Services,
  { params, request, body }: RouteCall<typeof triggerRoutes.fireTrigger>,
) {
  const header = (name: keyof typeof triggerHeaders) => request.headers.get(triggerHeaders[name]) ?? '';
  const [timestamp, id] = [header('timestamp'), header('delivery')];
  if (!/^\d{1,12}$/.test(timestamp) || Math.abs(Date.now() / 1000 - Number(timestamp)) > triggerLimits.windowSeconds)
    throw badSignature(`${triggerHeaders.timestamp} must be the seconds since 1970, within five minutes of now`);
  if (!/^[\w:-]{1,128}$/.test(id))
    throw badSignature(`${triggerHeaders.delivery} must be 1 to 128 letters, digits, dashes, underscores or colons`);

  const payload = await readBody(body, triggerLimits.bodyBytes);
  const triggers = services.db.selectFrom('triggers').selectAll();
  const trigger = await triggers.where('id', '=', params.triggerId).executeTakeFirstOrThrow(() => badSignature());
  const secret = { sealed: trigger.secret, place: `trigger/${trigger.id}` };
  await requireSignature(services, secret, header('signature'), [`${timestamp}.${id}.`, payload]);
  return { trigger, id, payload };
}

async function requireNewAndInRate(tx: Transaction, { id: triggerId, perHour }: Row, id: string): Promise<void> {
  const deliveries = tx.selectFrom('deliveries').select(['at', 'runId']).where('triggerId', '=', triggerId);
  const earlier = await deliveries.where('id', '=', id).executeTakeFirst();
  if (earlier) throw new ApiError(409, 'replayed', `the delivery ${id} was taken before`, { details: earlier });

  const recent = deliveries.where('at', '>', now(-hour)).orderBy('at', 'desc');
  const oldest = await recent
    .limit(1)
    .offset(perHour - 1)
    .executeTakeFirst();
  if (!oldest) return;
  const retryAfterSeconds = Math.ceil((Date.parse(oldest.at) + hour - Date.now()) / 1000);
  throw new ApiError(429, 'rate_limited', `the trigger's limit is ${perHour} an hour`, {
    details: { retryAfterSeconds },
  });
}

async function start(services: Services, tx: Transaction, sender: Actor, trigger: Row, payload: Buffer) {
  if (!trigger.enabled) throw new ApiError(409, 'trigger_disabled', 'the trigger is switched off');
  const member = await requireOwner(tx, trigger);
  const template = JSON.parse(trigger.run) as RunRequest;
  // Whoever writes a payload must not choose the run's skills.
  const request = { ...template, mentions: skillWordsIn(template.arguments) };
  request.arguments = fillArguments(request.arguments, JSON.parse(trigger.fields) as TriggerField[], payload);
  const run = { projectId: trigger.projectId, member, request, origin: 'trigger', originId: trigger.id } as const;
  return queueRun(services, tx, actingAs(member, sender), run);
}
