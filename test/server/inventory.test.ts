import { describe, expect, test } from 'vitest';
import { exchange } from '../../src/net/exchange.ts';
import { destinationOf, publicLookup } from '../../src/server/webhooks/addresses.ts';
import { startSite } from '../support/site.ts';
import { onEachEngine, sharedTeam } from './engines.ts';
import { inventoryCases } from './inventory/inventory.cases.ts';
import { retentionCases } from './inventory/retention.cases.ts';
import { webhookCases } from './inventory/webhook.cases.ts';

onEachEngine((engine) => {
  const team = sharedTeam(engine, async () => ({
    SKILLMOAT_WEBHOOK_HOSTS: '127.0.0.1',
    SKILLMOAT_AUDIT_EXPORT_DIR: team.machine.folder('exports').path,
  }));
  describe('the inventory', () => inventoryCases(team));
  describe('webhooks', () => webhookCases(team));
  describe('retention', () => retentionCases(team));
});

test('by default a webhook reaches no receiver on this machine, by address or by a name that resolves to it', async () => {
  const site = await startSite();
  const { port } = new URL(site.url);
  for (const host of ['127.0.0.1', '2130706433', '[::ffff:127.0.0.1]', 'localhost.'])
    expect(() => destinationOf({}, `https://${host}:${port}`)).toThrow('is not on the internet');
  const url = new URL(`http://localhost:${port}`);
  const message = { method: 'POST', headers: {}, body: '', signal: AbortSignal.timeout(60_000) };
  await expect(exchange({}, url, { ...message, lookup: publicLookup(url) })).rejects.toThrow('is not on the internet');
  expect(site.requests).toEqual([]);
});
