import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { allPages } from '../../src/protocol/all-pages.ts';
import { createClient } from '../../src/protocol/client.ts';
import { skillText } from '../support/files.ts';
import { exits, scratch } from '../support/scratch.ts';
import { cookieClient, password, serve, skillArchive, startTeam, tokenOf } from '../support/server.ts';
import { skipWithout } from '../support/skip.ts';
import { onEachEngine, refusal, stopsAfter } from './engines.ts';

onEachEngine((engine) => {
  test('servers that start together share one schema and key, and one link makes the first admin', async () => {
    const [machine, env] = [scratch(), await engine.emptyDatabase()];
    const [one, two, three] = await Promise.all([1, 2, 3].map(() => stopsAfter(serve(machine, { env }))));
    expect(one.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    const browser = cookieClient(one.url);
    expect((await browser.api.getSite()).needsAdmin).toBe(true);

    const body = { token: tokenOf(two.setupUrl), password, email: 'first@example.invalid' };
    expect((await browser.api.useLink({ body })).role).toBe('admin');
    const again = { ...body, token: tokenOf(three.setupUrl), email: 'second@example.invalid' };
    expect(await refusal(browser.api.useLink({ body: again }))).toBe('410 link_expired');

    const other = createClient({ url: two.url });
    const headers = { cookie: browser.cookie() };
    expect((await other.searchSkills({ headers })).total).toBe(0);
    const params = { name: 'everywhere', version: 1 };
    await browser.api.submitSkill({ params, body: skillText('everywhere') });
    await browser.api.approveSkill({ params });
    expect((await other.searchSkills({ headers, query: { q: 'every' } })).total).toBe(1);
  });

  test('nothing acknowledged is lost under kill -9, and nothing is half done', async () => {
    const [machine, env] = [scratch(), await engine.emptyDatabase()];
    const team = await stopsAfter(startTeam(machine, { env }));
    const acknowledged: string[] = [];
    let [server, made] = [team as Awaited<ReturnType<typeof serve>>, 0];

    for (const killAt of [3, 14, 31]) {
      const api = createClient({ url: server.url, token: team.admin.token });
      const pushUntilKilled = async () => {
        for (;;) {
          const name = `skill-${made++}`;
          await api.pushAccountSkill({ params: { name }, body: await skillArchive(name) });
          if (acknowledged.push(name) >= killAt) server.child.kill('SIGKILL');
        }
      };
      await Promise.allSettled([1, 2, 3, 4].map(pushUntilKilled));
      expect((await server.stop()).signal).toBe('SIGKILL');
      server = await stopsAfter(serve(machine, { env }));
    }

    const api = createClient({ url: server.url, token: team.admin.token });
    const kept: string[] = [];
    for await (const { name, archive } of await api.exportAccountSkills()) {
      expect(archive).toBe(Buffer.from(await skillArchive(name)).toString('base64'));
      kept.push(name);
    }
    expect(kept).toEqual(expect.arrayContaining(acknowledged));
    const audited = await allPages((query) => api.listAudit({ query: { ...query, action: 'account.push' } }));
    expect(audited).toHaveLength(kept.length);
  });

  test('on SIGTERM it finishes the request under way, then exits 0', async () => {
    skipWithout('signals');
    const team = await stopsAfter(startTeam(scratch(), { env: await engine.emptyDatabase() }));
    const headers = { authorization: `Bearer ${team.admin.token}`, expect: '100-continue' };
    const upload = request(`${team.url}/api/v1/account/skills/late`, { method: 'PUT', headers, agent: false });
    await once(upload, 'continue');
    const stopped = team.stop();
    await expect.poll(() => team.stranger.getHealth().catch(() => 'closed'), { timeout: 10_000 }).toBe('closed');

    const [response] = await once(upload.end(skillText('late')), 'response');
    expect(await json(response)).toMatchObject({ name: 'late', version: 1 });
    expect((await stopped).code).toBe(0);
  });

  test('data from a newer release is refused', async () => {
    const [machine, env] = [scratch(), await engine.emptyDatabase()];
    const server = await stopsAfter(serve(machine, { env }));
    await server.withStore(({ db }) =>
      db.insertInto('migrations').values({ name: '999-later', appliedAt: '' }).execute(),
    );
    await expect(serve(machine, { env })).rejects.toThrow('a newer Skillmoat wrote this data');
  });
});

test('a taken port, a wrong address or an unreachable database is named', async () => {
  const machine = scratch();
  const { url } = await stopsAfter(serve(machine));
  const { run, runWith } = machine.project;
  expect((await exits(1, run('serve', '--port', new URL(url).port))).stderr).toContain('is in use');
  expect((await exits(2, run('serve', '--url', 'https://example.invalid/skills'))).stderr).toContain('no path');
  const env = { DATABASE_URL: `postgres://moat:hunter22@localhost/x?host=${machine.root}` };
  const { stderr } = await exits(1, runWith({ env }, 'serve'));
  expect(stderr).toContain('cannot connect to PostgreSQL');
  expect(stderr).not.toContain('hunter22');
});

test("behind a proxy, links and cookies use the public address and the audit has the client's", async () => {
  const machine = scratch();
  const first = await serve(machine);
  await first.stop();
  const args = ['--url', 'https://skills.example.invalid/', '--trust-proxy'];
  const server = await stopsAfter(serve(machine, { args, port: Number(new URL(first.url).port) }));
  expect(server.setupUrl).toMatch(/^https:\/\/skills\.example\.invalid\/join#/);

  const browser = cookieClient(first.url);
  const headers = { origin: server.url, 'x-forwarded-for': '192.0.2.1, 192.0.2.7' };
  await browser.api.useLink({
    headers,
    body: { token: tokenOf(server.setupUrl), password, email: 'a@example.invalid' },
  });
  expect(browser.cookie()).toMatch(/^__Secure-/);
  expect((await browser.api.listAudit()).items[0].address).toBe('192.0.2.7');
});
