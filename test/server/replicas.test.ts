import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createClient } from '../../src/protocol/client.ts';
import { startPostgres, type Postgres } from '../support/postgres.ts';
import { serve } from '../support/server.ts';
import { farOff, previewOf } from './control/samples.ts';
import { streamCases } from './control/stream.cases.ts';
import { deliver, eventually, fireNow, follow, statusOf, workshop } from './control/workshop.ts';
import { refusal, sharedTeam, stopsAfter } from './engines.ts';

let postgres: Postgres;
const env = { DATABASE_URL: '' };
beforeAll(async () => {
  postgres = await startPostgres();
  env.DATABASE_URL = await postgres.createDatabase();
});
afterAll(() => postgres?.stop());

const team = sharedTeam({ name: 'postgres', emptyDatabase: async () => env });
const replica = () => serve(team.machine, { data: team.data, env, args: ['--no-runner'] });
const second = {} as Awaited<ReturnType<typeof replica>>;
const viaSecond = () => createClient({ url: second.url, token: team.admin.token });
beforeAll(async () => void Object.assign(second, await replica()));
afterAll(() => second.stop?.());

describe('with the viewer on another replica than the runner', () => streamCases(team, second));

test('a command and its large answer pass between replicas', async () => {
  const { runner, params } = await workshop(team);
  const preview = previewOf('é'.repeat(1_000_000));
  runner.handlers.inspect = () => preview;
  expect(await viaSecond().inspectSkill({ params, body: { source: 'acme/skills' } })).toEqual(preview);
});

test('each schedule fires once, and each delivery and key starts one run', async () => {
  const { admin, params, ...shop } = await workshop(team);
  const run = { skill: 'summary' };
  const schedules = await Promise.all(
    Array.from({ length: 20 }, (_, at) =>
      admin.createSchedule({ params, body: { name: `s${at}`, cron: farOff, run } }),
    ),
  );
  await team.withStore(({ db }) => db.updateTable('schedules').set({ nextAt: new Date().toISOString() }).execute());
  const trigger = await admin.createTrigger({ params, body: { name: 'hook', run } });
  await Promise.all(
    [team, second, team, second].flatMap(({ url }) => [
      deliver({ ...trigger, url: trigger.url.replace(team.url, url) }, {}, { id: 'once' }),
      shop.start({ key: 'once' }, createClient({ url, token: team.admin.token })),
    ]),
  );
  // A second firing would have been skipped for overlap, and said so.
  const outcomes = async () =>
    (await admin.listSchedules({ params })).items.map(({ lastFiring }) => lastFiring?.outcome);
  await eventually(() => shop.runner.runs.size).toBe(22);
  await fireNow(team, await admin.createSchedule({ params, body: { name: 'later', cron: farOff, run } }));
  expect(await outcomes()).toEqual(Array(schedules.length + 1).fill('started'));
  expect(await shop.audit('run.start')).toHaveLength(23);
});

test("a viewer reads on when the runner's replica is killed and the runner dials another", async () => {
  const doomed = await stopsAfter(replica());
  const { runner, projectId, ...shop } = await workshop(team);
  await shop.offline();
  await shop.online(doomed.url);
  const runId = await shop.running();
  const log = await follow(team.admin.api, { projectId, runId });
  runner.write(runId, 'before');
  await eventually(log.lines).toEqual(['before']);

  await doomed.stop('SIGKILL');
  runner.write(runId, 'meanwhile');
  const queued = await shop.start();
  await runner.connect(second.url);
  await eventually(log.lines).toEqual(['before', 'meanwhile']);
  await shop.finish(queued);
  await shop.finish(runId);
  expect(await log.ended).toBe('ended');
  expect(runner.asked('startRun')).toHaveLength(2);
});

test('no line is lost when PostgreSQL drops the connections that replicas listen on', async () => {
  const { runner, projectId, ...shop } = await workshop(team);
  const runId = await shop.running();
  const log = await follow(viaSecond(), { projectId, runId });
  runner.write(runId, '0');
  await eventually(log.lines).toEqual(['0']);

  const client = new pg.Client(env.DATABASE_URL);
  await client.connect();
  const { rowCount } = await client
    .query(`select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'skillmoat channel'`)
    .finally(() => client.end());
  expect(rowCount).toBe(2);
  for (const line of '123') runner.write(runId, line);
  runner.finish(runId);
  await log.ended;
  expect(log.lines().join('')).toBe('0123');
});

test('an answer that cannot be passed on costs the runner its connection, and the replica nothing', async () => {
  const { runner, params, admin } = await workshop(team);
  runner.handlers.search = () => new Promise(() => {});
  runner.socket.on('message', (data) => {
    const { id, name } = JSON.parse((data as Buffer).toString());
    const nested = '['.repeat(100_000) + ']'.repeat(100_000);
    if (name === 'search') runner.socket.send(`{"type":"result","id":"${id}","result":${nested}}`);
  });
  expect(await refusal(viaSecond().searchSources({ params, query: { q: 'pdf' } }))).toMatch(/^50[23] /);
  expect(await admin.getHealth()).toMatchObject({ status: 'ok' });
});

test('a replica that is stopped ends its streams and exits cleanly, and its runners are offline at once', async () => {
  const leaving = await stopsAfter(replica());
  const { runner, projectId, admin, ...shop } = await workshop(team);
  await shop.offline();
  await shop.online(leaving.url);
  const runId = await shop.running();
  const log = await follow(createClient({ url: leaving.url, token: team.admin.token }), { projectId, runId });
  await eventually(() => runner.streams.size).toBe(1);
  const { code, stderr } = await leaving.stop();
  expect(code).toBe(0);
  expect(stderr).not.toContain('"level":"error"');
  expect(await log.ended).toBe('ended');
  expect(await statusOf(admin, runner.id)).toBe('offline');
  expect((await shop.run(runId)).status).toBe('running');
});

test('a viewer who loses the role loses a log that is open', async () => {
  const { projectId, ...shop } = await workshop(team);
  const { api, id: userId } = await shop.member('viewer');
  const log = await follow(api, { projectId, runId: await shop.running() });
  await viaSecond().removeProjectMember({ params: { projectId, userId } });
  await log.ended;
  expect(log.status()).toBe('running');
});
