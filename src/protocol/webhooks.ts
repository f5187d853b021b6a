import * as z from 'zod/mini';
import { time, typedText } from './fields.ts';
import { page, pagingQuery } from './paging.ts';
import { defineRoutes } from './route.ts';

export const webhookEvents = ['submission', 'revocation', 'budget', 'violation'] as const;
export type WebhookEvent = (typeof webhookEvents)[number];

export const mostWebhooks = 50;

const terms = {
  name: typedText(100),
  /** `chat` posts Slack's `{text}`; `json` posts each event whole. */
  format: z.enum(['chat', 'json']),
  events: z.array(z.enum(webhookEvents)).check(z.minLength(1), z.maxLength(webhookEvents.length)),
  enabled: z.boolean(),
};
const url = typedText(2000);

const webhookSchema = z.object({
  id: z.string(),
  ...terms,
  /** The rest of the address is often the receiver's secret, so it is never shown. */
  origin: z.string(),
  createdAt: time,
  /** Why the latest attempt failed; `null` if it did not. */
  problem: z.nullable(z.string()),
  /** Deliveries that are yet to succeed, and those that were given up. */
  pending: z.int(),
  failed: z.int(),
});
export type Webhook = z.output<typeof webhookSchema>;

const deliverySchema = z.object({
  id: z.string(),
  at: time,
  event: z.enum([...webhookEvents, 'test']),
  text: z.string(),
  status: z.enum(['pending', 'delivered', 'failed']),
  attempts: z.int(),
  nextAt: z.nullable(time),
  problem: z.nullable(z.string()),
});
export type WebhookDelivery = z.output<typeof deliverySchema>;

export const webhookRoutes = defineRoutes({
  listWebhooks: {
    method: 'GET',
    path: '/api/v1/webhooks',
    access: 'admin',
    summary: 'List the webhooks that the server calls',
    response: z.object({ items: z.array(webhookSchema) }),
  },
  /** Deliveries are signed with `secret`, which is given only here. */
  createWebhook: {
    method: 'POST',
    path: '/api/v1/webhooks',
    access: 'admin',
    summary: 'Tell a chat or a log system of events',
    body: z.strictObject({ ...terms, url, enabled: z._default(terms.enabled, true) }),
    response: z.extend(webhookSchema, { secret: z.string() }),
    errors: ['409 too_many_webhooks', '422 address_refused'],
  },
  updateWebhook: {
    method: 'PATCH',
    path: '/api/v1/webhooks/:webhookId',
    access: 'admin',
    summary: 'Change a webhook, or switch it off',
    body: z.partial(z.strictObject({ ...terms, url })),
    response: webhookSchema,
    errors: ['422 address_refused'],
  },
  deleteWebhook: {
    method: 'DELETE',
    path: '/api/v1/webhooks/:webhookId',
    access: 'admin',
    summary: 'Delete a webhook and its deliveries',
  },
  testWebhook: {
    method: 'POST',
    path: '/api/v1/webhooks/:webhookId/test',
    access: 'admin',
    summary: 'Send a test event now, once',
    response: deliverySchema,
  },
  listWebhookDeliveries: {
    method: 'GET',
    path: '/api/v1/webhooks/:webhookId/deliveries',
    access: 'admin',
    summary: "List a webhook's deliveries, newest first",
    query: pagingQuery,
    response: page(deliverySchema),
  },
  retryWebhook: {
    method: 'POST',
    path: '/api/v1/webhooks/:webhookId/retry',
    access: 'admin',
    summary: 'Try every failed or waiting delivery again now',
  },
});
