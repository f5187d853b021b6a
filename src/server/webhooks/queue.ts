import { randomUUID } from 'node:crypto';
import { now } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import { messageFor, type Happening, type Message } from './messages.ts';

/** Pass the transaction that makes the change, so that a webhook tells of it exactly if it was made. */
export async function queueWebhooks(tx: Queries, happening: Happening): Promise<void> {
  const message = messageFor(happening);
  if (!message) return;
  const webhooks = await tx.selectFrom('webhooks').select(['id', 'events']).where('enabled', '=', 1).execute();
  const rows = webhooks
    .filter(({ events }) => (JSON.parse(events) as string[]).includes(message.event))
    .map(({ id }) => newDelivery(id, message));
  if (rows.length > 0) await tx.insertInto('webhookDeliveries').values(rows).execute();
}

export function newDelivery(webhookId: string, message: Message) {
  const at = now();
  const state = { status: 'pending' as const, attempts: 0, nextAt: at, problem: null };
  return { id: randomUUID(), webhookId, at, message: JSON.stringify(message), ...state };
}
