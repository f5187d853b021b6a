import { createHmac } from 'node:crypto';
import { messageOf } from '../../error.ts';
import { exchange } from '../../net/exchange.ts';
import { packageVersion } from '../../package.ts';
import { triggerHeaders } from '../../protocol/triggers.ts';
import { oneLine } from '../../text/printable.ts';
import type { Tables } from '../database/tables.ts';
import type { Services } from '../feature.ts';
import type { Store } from '../store.ts';
import { seal, unseal } from '../vault/seal.ts';
import { destinationOf } from './addresses.ts';
import { chatPost, type Message } from './messages.ts';

export type Outgoing = Pick<Tables['webhookDeliveries'], 'id' | 'at' | 'message'>;

const answerWithinSeconds = 10;

export const secretPlace = (webhookId: string) => `webhook/${webhookId}`;
const urlPlace = (webhookId: string) => `webhook/${webhookId}/url`;

/** Call it before a transaction. */
export async function sealUrl({ vault }: Store, webhookId: string, url: URL): Promise<Buffer> {
  return seal(await vault.keyOf('signatures'), url.href, urlPlace(webhookId));
}

/**
 * One signed request: several deliveries for a chat, one for a log system. Resolves to what went wrong, or `null`.
 * It follows no redirect and reads no answer, so a webhook shows an admin nothing of what the server can reach.
 */
export async function post(
  services: Services,
  webhook: Tables['webhooks'],
  deliveries: Outgoing[],
): Promise<string | null> {
  const { id, at } = deliveries[0]!;
  const messages = deliveries.map(({ message }) => JSON.parse(message) as Message);
  const { path, ...first } = messages[0]!;
  const body = JSON.stringify(
    webhook.format === 'chat' ? chatPost(services.url, messages) : { id, at, ...first, url: services.url + path },
  );
  const key = await services.vault.keyOf('signatures');
  const timestamp = String(Math.floor(Date.now() / 1000));
  const hmac = createHmac('sha256', unseal(key, webhook.secret, secretPlace(webhook.id)));
  const headers = {
    'content-type': 'application/json',
    'user-agent': `skillmoat/${packageVersion()}`,
    [triggerHeaders.timestamp]: timestamp,
    [triggerHeaders.delivery]: id,
    [triggerHeaders.signature]: `sha256=${hmac.update(`${timestamp}.${id}.${body}`).digest('hex')}`,
  };
  const { env } = services.context;
  const signal = AbortSignal.timeout(answerWithinSeconds * 1000);
  try {
    const { url, lookup } = destinationOf(env, unseal(key, webhook.url, urlPlace(webhook.id)).toString());
    const answer = await exchange(env, url, { method: 'POST', headers, body, signal, lookup });
    const { statusCode: status = 0 } = answer.destroy();
    return status >= 200 && status < 300 ? null : `it answered with HTTP ${status}`;
  } catch (error) {
    if (signal.aborted) return `it did not answer in ${answerWithinSeconds} seconds`;
    return oneLine(messageOf(error instanceof AggregateError ? error.errors[0] : error), 300);
  }
}
