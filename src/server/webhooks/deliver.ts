import { day, minute, now } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';
import type { Services } from '../feature.ts';
import { post, type Outgoing } from './post.ts';

/** The wait after each failed attempt. After the last, a delivery is given up. */
const pausesMs = [0.1, 1, 5, 30, 120, 360, 960].map((minutes) => minutes * minute);
/** If the replica that took a delivery dies, another takes it after this. */
const leaseMs = 2 * minute;
/** A burst reaches a chat as one post. */
const mostInChatPost = 500;
const keptDays = 30;

/** Gives the function that sends what is due. Each webhook is served by itself, so a slow one holds up no other. */
export function deliverer(services: Services): () => Promise<void> {
  const { db, background } = services;
  const busy = new Set<string>();
  return async () => {
    const due = db.selectFrom('webhookDeliveries').select('webhookId').where('nextAt', '<=', now());
    const webhooks = db.selectFrom('webhooks').select('id').where('enabled', '=', 1).where('id', 'in', due);
    for (const { id } of await webhooks.execute()) {
      if (busy.has(id)) continue;
      busy.add(id);
      background.start(
        'calling a webhook',
        drain(services, id).finally(() => busy.delete(id)),
      );
    }
  };
}

async function drain(services: Services, id: string): Promise<void> {
  const { db, stopping } = services;
  while (!stopping.aborted) {
    const webhook = await db.selectFrom('webhooks').selectAll().where('id', '=', id).executeTakeFirst();
    const deliveries = webhook?.enabled ? await take(db, webhook) : [];
    if (!webhook || deliveries.length === 0) return;
    const problem = await post(services, webhook, deliveries);
    await recordAttempt(services, webhook, deliveries, problem);
    if (problem || webhook.format === 'chat') return;
  }
}

/** The update checks again that each is due, so of two replicas only one gets it. */
async function take(db: Queries, { id, format }: Tables['webhooks']) {
  const time = now();
  const oldest = db
    .selectFrom('webhookDeliveries')
    .select('number')
    .where('webhookId', '=', id)
    .where('status', '=', 'pending')
    .where('nextAt', '<=', time)
    .orderBy('number')
    .limit(format === 'chat' ? mostInChatPost : 1);
  const numbers = (await oldest.execute()).map(({ number }) => number);
  if (numbers.length === 0) return [];
  const taken = await db
    .updateTable('webhookDeliveries')
    .set({ nextAt: now(leaseMs), problem: null })
    .where('number', 'in', numbers)
    .where('nextAt', '<=', time)
    .returning(['number', 'id', 'at', 'message', 'attempts'])
    .execute();
  return taken.sort((a, b) => a.number - b.number);
}

async function recordAttempt(
  { db, log }: Services,
  webhook: Tables['webhooks'],
  deliveries: (Outgoing & { attempts: number })[],
  problem: string | null,
): Promise<void> {
  if (problem) log.warn('a webhook failed', { webhook: webhook.name, problem });
  await db.transaction().execute(async (tx) => {
    await tx.updateTable('webhooks').set({ problem }).where('id', '=', webhook.id).execute();
    for (const { id, attempts } of deliveries) {
      const pauseMs = problem ? pausesMs[attempts] : undefined;
      const status = !problem ? 'delivered' : pauseMs ? 'pending' : 'failed';
      await tx
        .updateTable('webhookDeliveries')
        .set({ status, problem, attempts: attempts + 1, nextAt: pauseMs ? now(pauseMs) : null })
        .where('id', '=', id)
        .execute();
    }
  });
}

export async function forgetOldWebhookDeliveries(db: Queries): Promise<void> {
  await db
    .deleteFrom('webhookDeliveries')
    .where('at', '<', now(-keptDays * day))
    .execute();
}
