import { randomUUID } from 'node:crypto';
import { ApiError, notFound } from '../../protocol/errors.ts';
import { mostWebhooks, type Webhook, type WebhookDelivery, type webhookRoutes } from '../../protocol/webhooks.ts';
import { recordAudit } from '../audit/record.ts';
import { minute, now } from '../clock.ts';
import { underLock, type Queries } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import type { Flag, Tables } from '../database/tables.ts';
import type { Feature, Services } from '../feature.ts';
import { newSigningSecret } from '../secret.ts';
import { destinationOf } from './addresses.ts';
import { deliverer, forgetOldWebhookDeliveries } from './deliver.ts';
import type { Message } from './messages.ts';
import { post, sealUrl, secretPlace } from './post.ts';
import { newDelivery } from './queue.ts';

export function webhookFeature(services: Services): Feature<typeof webhookRoutes> {
  const { db, database, context } = services;

  async function addressColumns(id: string, address: string) {
    const { url } = destinationOf(context.env, address);
    return { origin: url.origin, url: await sealUrl(services, id, url) };
  }

  return {
    handlers: {
      async listWebhooks() {
        const rows = await db.selectFrom('webhooks').selectAll().orderBy('name').orderBy('createdAt').execute();
        return { items: await Promise.all(rows.map((row) => toWebhook(db, row))) };
      },

      async createWebhook({ actor, body: { url, ...terms } }) {
        const id = randomUUID();
        const { secret, sealed } = await newSigningSecret(services, secretPlace(id));
        const row = {
          id,
          ...terms,
          ...(await addressColumns(id, url)),
          events: JSON.stringify(terms.events),
          enabled: Number(terms.enabled) as Flag,
          secret: sealed,
          problem: null,
          createdAt: now(),
        };
        await underLock(database, 'webhooks', async (tx) => {
          if ((await tx.selectFrom('webhooks').select('id').execute()).length >= mostWebhooks)
            throw new ApiError(409, 'too_many_webhooks', `a team may have ${mostWebhooks} webhooks`);
          await tx.insertInto('webhooks').values(row).execute();
          const details = { ...terms, origin: row.origin };
          await recordAudit(tx, actor, { action: 'webhook.create', target: terms.name, details });
        });
        return { ...(await toWebhook(db, row)), secret };
      },

      async updateWebhook({ actor, params: { webhookId }, body: { url, ...terms } }) {
        const address = url === undefined ? undefined : await addressColumns(webhookId, url);
        return underLock(database, 'webhooks', async (tx) => {
          const before = await requireWebhook(tx, webhookId);
          const { name = before.name, format = before.format, enabled = before.enabled, events } = terms;
          const columns = {
            name,
            format,
            enabled: Number(enabled) as Flag,
            events: events ? JSON.stringify(events) : before.events,
            ...address,
          };
          await tx.updateTable('webhooks').set(columns).where('id', '=', webhookId).execute();
          const details = { ...terms, origin: address?.origin };
          await recordAudit(tx, actor, { action: 'webhook.update', target: name, details });
          return toWebhook(tx, { ...before, ...columns });
        });
      },

      deleteWebhook: ({ actor, params: { webhookId } }) =>
        underLock(database, 'webhooks', async (tx) => {
          const { name } = await requireWebhook(tx, webhookId);
          await tx.deleteFrom('webhooks').where('id', '=', webhookId).execute();
          await recordAudit(tx, actor, { action: 'webhook.delete', target: name });
        }),

      async testWebhook({ actor, params: { webhookId } }) {
        const webhook = await requireWebhook(db, webhookId);
        const happening = { actor: actor.name, action: 'webhook.test', target: webhook.name, details: {} };
        const text = `${actor.name} sent a test from Skillmoat.`;
        const delivery = newDelivery(webhookId, { event: 'test', text, path: '/webhooks', ...happening });
        const problem = await post(services, webhook, [delivery]);
        const status = problem ? ('failed' as const) : ('delivered' as const);
        await underLock(database, 'webhooks', async (tx) => {
          await requireWebhook(tx, webhookId);
          await tx.updateTable('webhooks').set({ problem }).where('id', '=', webhookId).execute();
          await recordAudit(tx, actor, { action: 'webhook.test', target: webhook.name, details: { problem } });
        });
        return toDelivery({ ...delivery, status, problem, attempts: 1, nextAt: null });
      },

      async listWebhookDeliveries({ params: { webhookId }, query }) {
        await requireWebhook(db, webhookId);
        const deliveries = db.selectFrom('webhookDeliveries').selectAll().where('webhookId', '=', webhookId);
        return readPage(deliveries, query, { by: { number: 'integer' }, descending: true }, toDelivery);
      },

      retryWebhook: ({ actor, params: { webhookId } }) =>
        db.transaction().execute(async (tx) => {
          const { name } = await requireWebhook(tx, webhookId);
          await tx
            .updateTable('webhookDeliveries')
            .set({ status: 'pending', nextAt: now() })
            .where('webhookId', '=', webhookId)
            // One that is being sent just now has no problem.
            .where('problem', 'is not', null)
            .execute();
          await recordAudit(tx, actor, { action: 'webhook.retry', target: name });
        }),
    },
    chores: [
      { name: 'call webhooks', everyMs: 1000, run: deliverer(services) },
      { name: 'forget old webhook deliveries', everyMs: 60 * minute, run: () => forgetOldWebhookDeliveries(db) },
    ],
  };
}

function requireWebhook(db: Queries, id: string) {
  const webhooks = db.selectFrom('webhooks').selectAll().where('id', '=', id);
  return webhooks.executeTakeFirstOrThrow(() => notFound('such webhook'));
}

async function toWebhook(db: Queries, row: Tables['webhooks']): Promise<Webhook> {
  const { url: _url, secret: _secret, events, enabled, ...shown } = row;
  const counts = await db
    .selectFrom('webhookDeliveries')
    .select(({ fn }) => ['status', fn.countAll<number>().as('count')])
    .where('webhookId', '=', row.id)
    .where('status', 'in', ['pending', 'failed'])
    .groupBy('status')
    .execute();
  const countOf = (wanted: string) => counts.find(({ status }) => status === wanted)?.count ?? 0;
  const terms = { events: JSON.parse(events) as Webhook['events'], enabled: enabled === 1 };
  return { ...shown, ...terms, pending: countOf('pending'), failed: countOf('failed') };
}

function toDelivery(row: Omit<Tables['webhookDeliveries'], 'number'>): WebhookDelivery {
  const { id, at, status, attempts, nextAt, problem } = row;
  const { event, text } = JSON.parse(row.message) as Message;
  return { id, at, event, text, status, attempts, nextAt, problem };
}
