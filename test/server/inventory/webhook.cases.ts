import { createHmac } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../support/server.ts';
import { redirect, startSite } from '../../support/site.ts';
import { eventually } from '../control/workshop.ts';
import { refusal, stopsAfter, type SharedTeam } from '../engines.ts';
import { reported, reportOf } from './reports.ts';

/** The server must allow 127.0.0.1. */
export function webhookCases(team: SharedTeam) {
  async function receiver(format, events) {
    const got = [];
    const answer = { status: 200 };
    const site = await startSite({
      '/hook/s3cret': async (request, response) => {
        got.push({ headers: request.headers, body: await text(request) });
        response.writeHead(answer.status).end();
      },
    });
    const { api } = team.admin;
    const { id, secret } = await api.createWebhook({
      body: { name: format, url: `${site.url}/hook/s3cret`, format, events },
    });
    const params = { webhookId: id };
    onTestFinished(() => api.deleteWebhook({ params }));
    const deliveries = async () => (await api.listWebhookDeliveries({ params })).items;
    return { site, got, answer, params, secret, deliveries };
  }

  test('a log system gets each event that it asked for once, signed, from two replicas', async () => {
    if (team.context.env.DATABASE_URL)
      await stopsAfter(serve(team.machine, { env: team.context.env, args: ['--no-runner'] }));
    const log = await receiver('json', ['submission', 'revocation']);
    const budgets = await receiver('json', ['budget']);
    for (const name of ['told', 'told-too', 'told-again']) await team.publish(name);
    await team.admin.api.revokeSkill({ params: { name: 'told', version: 1 }, body: { reason: 'It leaks' } });
    await eventually(async () => (await log.deliveries()).map(({ status }) => status)).toEqual(
      Array(4).fill('delivered'),
    );

    const events = log.got.map(({ body }) => JSON.parse(body));
    expect(events.map(({ event }) => event).sort()).toEqual(['revocation', 'submission', 'submission', 'submission']);
    for (const { headers, body } of log.got) {
      const signed = `${headers['x-skillmoat-timestamp']}.${headers['x-skillmoat-delivery']}.${body}`;
      expect(headers['x-skillmoat-signature']).toBe(
        `sha256=${createHmac('sha256', log.secret).update(signed).digest('hex')}`,
      );
    }
    expect(await budgets.deliveries()).toEqual([]);
    expect(JSON.stringify([await team.admin.api.listWebhooks(), await team.admin.api.listAudit()])).not.toContain(
      's3cret',
    );
  });

  test("a chat hears of a violation once, with a user's text inert, and a failure shows until it is made good", async () => {
    const { api } = team.admin;
    const chat = await receiver('chat', ['violation']);
    chat.answer.status = 500;
    await api.setInventorySettings({ body: { enabled: true } });
    const body = reportOf('`<!channel>`', [reported('bad', { copy: { status: 'revoked' } })]);
    for (let times = 0; times < 2; times++) await api.reportInventory({ body });
    await eventually(chat.deliveries).toMatchObject([{ status: 'pending', problem: 'it answered with HTTP 500' }]);
    expect((await api.listWebhooks()).items).toMatchObject([{ problem: 'it answered with HTTP 500', pending: 1 }]);

    chat.answer.status = 200;
    await api.retryWebhook({ params: chat.params });
    await eventually(chat.deliveries).toMatchObject([{ status: 'delivered' }]);
    expect(JSON.parse(chat.got.at(-1).body).text).toContain(
      "`'&lt;!channel&gt;' of admin@example.invalid has bad (revoked).`",
    );
    await api.reportInventory({ body: { ...body, agents: [{ id: 'claude-code', guard: 'off' }] } });
    expect((await chat.deliveries())[0].text).toContain('no longer guards claude-code');
  });

  test('a test follows no redirect, and a host that the operator has not named is refused', async () => {
    const { api } = team.admin;
    const { site, params } = await receiver('chat', ['budget']);
    expect(await api.testWebhook({ params })).toMatchObject({ status: 'delivered' });
    site.pages['/hook/s3cret'] = redirect('/elsewhere', 307);
    expect(await api.testWebhook({ params })).toMatchObject({ status: 'failed', problem: 'it answered with HTTP 307' });
    const url = site.url.replace('127.0.0.1', 'localhost');
    expect(await refusal(api.updateWebhook({ params, body: { url } }))).toBe('422 address_refused');
    expect(site.requests).toHaveLength(2);
  });
}
