import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../src/protocol/client.ts';
import { MemoryBudget } from '../../src/server/uploads/memory-budget.ts';
import { startPostgres } from '../support/postgres.ts';
import { scratch } from '../support/scratch.ts';
import { cookieClient, password, startTeam, tokenOf } from '../support/server.ts';
import { skipWithout } from '../support/skip.ts';
import { refusal, stopsAfter } from './engines.ts';

const args = ['--no-runner'];

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

test('while PostgreSQL is frozen, requests fail with 503, and after it they work', async () => {
  skipWithout('postgres');
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const direct = new URL(await postgres.createDatabase());
  let isFrozen = false;
  const relay = (from: Socket, to: Socket) =>
    from
      .on('data', (bytes) => isFrozen || to.write(bytes))
      .on('error', () => {})
      .on('close', () => to.destroy());
  const port = await listening(
    createServer((client) => {
      const database = connect(`${direct.searchParams.get('host')}/.s.PGSQL.5432`);
      relay(client, database);
      relay(database, client);
    }),
  );
  const env = { DATABASE_URL: `postgres://moat@127.0.0.1:${port}${direct.pathname}` };
  const { admin, url } = await stopsAfter(startTeam(scratch(), { env, args }));
  const health = () => refusal(createClient({ url }).getHealth());

  isFrozen = true;
  expect(await Promise.all([health(), refusal(admin.api.getMe())])).toEqual(['503 unavailable', '503 unavailable']);
  isFrozen = false;
  await expect.poll(health, { timeout: 60_000 }).toBe('not refused');
});

test('a sign-on provider that hangs holds up no password', async () => {
  const provider = createHttpServer(() => {});
  const issuer = `http://127.0.0.1:${await listening(provider)}`;
  const env = { SKILLMOAT_OIDC_ISSUER: issuer, SKILLMOAT_OIDC_CLIENT_ID: 'skillmoat' };
  const team = await stopsAfter(startTeam(scratch(), { env, args }));
  const { api } = cookieClient(team.url);
  const singleSignOn = refusal(api.startSingleSignOn({ body: { next: '/' } }));
  await once(provider, 'request');
  const email = 'ada@example.com';
  const invitation = await team.admin.api.createInvitation({ body: { email } });
  await api.useLink({ body: { token: tokenOf(invitation.url), password } });
  expect(await api.signIn({ body: { email, password } })).toMatchObject({ email });
  expect(await singleSignOn).toBe('503 unavailable');
});

test('stalled uploads give their room to one that moves', async () => {
  const budget = new MemoryBudget();
  const upload = (megabytes, stalls) =>
    budget.holding(async ({ hold, watch }) => {
      async function* body() {
        yield Buffer.alloc(1);
        if (stalls) await new Promise(() => {});
      }
      for await (const _ of watch(body())) await hold(megabytes * 1024 ** 2);
    });
  const stalled = Array.from({ length: 11 }, () => refusal(upload(46.5, true)));
  expect(await refusal(upload(40, false))).toBe('not refused');
  expect(await Promise.race(stalled)).toBe('408 stalled');
});
