import { once } from 'node:events';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import WebSocket from 'ws';
import { createClient } from '../../../src/protocol/client.ts';
import { noResult } from '../../../src/protocol/run.ts';
import { day, now } from '../../../src/server/clock.ts';
import { skillArchive } from '../../support/server.ts';
import { runnerError } from '../../support/simulated-runner.ts';
import { refusal, type SharedTeam } from '../engines.ts';
import { eventually, workshop } from './workshop.ts';

const never = () => new Promise(() => {});

export function runCases(team: SharedTeam) {
  test('a run that finished before its runner heard the cancel says so, and is found by part of its name', async () => {
    const { admin, params, runner, ...shop } = await workshop(team);
    const runId = await shop.running({ skill: 'release-notes' });
    await shop.offline();
    await admin.cancelRun({ params: { ...params, runId } });
    runner.finish(runId);
    await shop.online();
    await shop.reaches(runId, 'succeeded');
    expect((await shop.run(runId)).reason).toContain('the cancel came too late');
    expect((await admin.listRuns({ query: { ...params, skill: 'SE-No' } })).items).toMatchObject([{ id: runId }]);
    expect((await admin.listRuns({ query: { ...params, skill: 'r%s' } })).items).toEqual([]);
  });

  test("a run goes to the runner with the project's defaults, and its result is kept and audited", async () => {
    const shop = await workshop(team, { project: { defaultProfile: 'codex', permissionMode: 'plan' } });
    const ada = await shop.member('operator');
    const approvedScripts = [{ skill: 'summary', path: 'run.sh' }];
    const runId = await shop.start({ arguments: 'since v2', output: 'pr', approvedScripts }, ada.api);
    await shop.finish(runId, { report: 'Done\0.', patch: '+x', costUsd: 0.25 });
    expect(shop.runner.asked('startRun')).toEqual([
      {
        runId,
        project: { path: '/srv/shop', base: 'main' },
        skill: 'summary',
        arguments: 'since v2',
        profile: 'codex',
        permissionMode: 'plan',
        output: 'pr',
        timeoutMinutes: 60,
        approvedScripts,
        withAccountSkills: false,
        team: { policy: expect.any(Object), revoked: expect.any(Array) },
      },
    ]);
    expect(await shop.run(runId)).toMatchObject({
      status: 'succeeded',
      report: 'Done\0.',
      patch: '+x',
      usage: { costUsd: 0.25 },
      startedBy: { id: ada.id },
    });
    expect(await shop.audit('run')).toMatchObject([
      { action: 'run.start', target: runId, actor: { id: ada.id } },
      { action: 'run.finish', target: runId, details: { status: 'succeeded' } },
    ]);
  });

  test("bypassPermissions needs an admin, also as the project's default", async () => {
    const shop = await workshop(team, { project: { permissionMode: 'bypassPermissions' } });
    const { api } = await shop.member('operator');
    expect(await refusal(shop.start({}, api))).toBe('403 forbidden');
    await shop.running({ permissionMode: 'acceptEdits' }, api);
    await shop.running();
  });

  test('calls with one key make one run', async () => {
    const shop = await workshop(team);
    const ids = await Promise.all(Array.from({ length: 5 }, () => shop.start({ key: 'click' })));
    expect(new Set(ids).size).toBe(1);
    await shop.finish(ids[0]);
    expect(await shop.audit('run.start')).toHaveLength(1);
  });

  test('runs wait for an offline runner, and go out oldest first', async () => {
    const shop = await workshop(team);
    await shop.offline();
    const ids: string[] = [];
    while (ids.length < 9) ids.push(await shop.start());
    await shop.online();
    await shop.reaches(ids.at(-1), 'running');
    expect(shop.runner.asked('startRun').map(({ runId }) => runId)).toEqual(ids);
  });

  test('a project holds 200 unfinished runs and no more', async () => {
    const shop = await workshop(team);
    await shop.offline();
    const answers = await Promise.all(Array.from({ length: 203 }, () => refusal(shop.start())));
    expect(answers.filter((answer) => answer !== 'not refused')).toEqual(Array(3).fill('409 queue_full'));
  });

  test('a project starts at most 10,000 runs in 24 hours, even if each ends at once', async () => {
    const shop = await workshop(team);
    await shop.offline();
    const runId = await shop.start();
    await team.withStore(async ({ db }) => {
      const first = await db.selectFrom('runs').selectAll().where('id', '=', runId).executeTakeFirstOrThrow();
      const { number: _, id: __, ...row } = { ...first, status: 'cancelled', createdAt: now(-day / 2) };
      await sql`with recursive numbers(n) as (select 2 union all select n + 1 from numbers where n < 9999)
        insert into runs (id, ${sql.join(Object.keys(row).map((column) => sql.id(column)))})
        select ${sql.lit(runId)} || n, ${sql.join(Object.values(row).map((value) => sql.lit(value)))} from numbers`.execute(
        db,
      );
    });
    await shop.start();
    await expect(shop.start()).rejects.toMatchObject({
      code: 'rate_limited',
      details: { retryAfterSeconds: expect.closeTo(12 * 3600, -4) },
    });
    const oldest = `${runId}2`;
    await team.withStore(({ db }) =>
      db
        .updateTable('runs')
        .set({ createdAt: now(-day - 1) })
        .where('id', '=', oldest)
        .execute(),
    );
    expect(await refusal(shop.start())).toBe('not refused');
    await team.withStore(({ db }) => db.deleteFrom('runs').where('id', 'like', `${runId}_%`).execute());
  });

  test('a start that got no answer is sent again under the same id', async () => {
    const { runner, ...shop } = await workshop(team);
    const { startRun } = runner.handlers;
    runner.handlers.startRun = never;
    const runId = await shop.start();
    await eventually(() => runner.asked('startRun')).toHaveLength(1);
    await shop.offline();
    runner.handlers.startRun = startRun;
    await shop.online();
    await shop.reaches(runId, 'running');
    expect([...runner.runs.keys()]).toEqual([runId]);
  });

  test('a run that ends while the runner is away is recorded once', async () => {
    const { runner, ...shop } = await workshop(team);
    const runId = await shop.running();
    await shop.offline();
    runner.finish(runId, { report: 'first' });
    await shop.online();
    await shop.reaches(runId, 'succeeded');
    runner.send({ type: 'run', runId, result: { ...noResult, status: 'running', phase: 'working' } });
    runner.finish(runId, { status: 'failed', report: 'second' });
    await shop.finish(await shop.start());
    expect(await shop.run(runId)).toMatchObject({ status: 'succeeded', report: 'first' });
    expect((await shop.audit('run.finish')).filter(({ target }) => target === runId)).toHaveLength(1);
    expect(runner.asked('startRun').filter((input) => input.runId === runId)).toHaveLength(1);
  });

  test('a run that its runner has forgotten fails, and is not started again', async () => {
    const shop = await workshop(team);
    const runId = await shop.running();
    await shop.offline();
    shop.runner.runs.clear();
    await shop.online();
    await shop.reaches(runId, 'failed');
    expect(shop.runner.asked('startRun')).toHaveLength(1);
  });

  test('a hello that is handled late does not fail a run that started after its socket opened', async () => {
    const shop = await workshop(team);
    const headers = { authorization: `Bearer ${shop.runner.token}` };
    const slow = new WebSocket(`${team.url}/api/v1/runners/connect`, { headers });
    await once(slow, 'open');
    const runId = await shop.running();
    slow.send(JSON.stringify(shop.runner.greeting([])));
    await once(slow, 'message');
    slow.terminate();
    expect((await shop.run(runId)).status).toBe('running');
  });

  test("a runner's refusal fails the run, but a runner that is unavailable is asked again", async () => {
    const { runner, ...shop } = await workshop(team);
    const errors = [runnerError('skill_not_found'), runnerError('unavailable')];
    runner.handlers.startRun = (input) => (errors.length > 0 ? Promise.reject(errors.shift()) : runner.start(input));
    const runId = await shop.start();
    await shop.reaches(runId, 'failed');
    expect((await shop.run(runId)).reason).toMatch(/^the runner did not start it: /);
    await shop.running();
  });

  test('a run is cancelled at once if it was never sent, and otherwise when its runner hears of it', async () => {
    const { runner, projectId, ...shop } = await workshop(team);
    const cancel = (runId) => shop.admin.cancelRun({ params: { projectId, runId } });
    const [first, second] = [await shop.running(), await shop.running()];
    await cancel(first);
    await shop.reaches(first, 'cancelled');
    runner.handlers.startRun = never;
    const unanswered = await shop.start();
    await eventually(() => runner.asked('startRun')).toHaveLength(3);
    await shop.offline();

    expect(await cancel(await shop.start())).toMatchObject({ status: 'cancelled' });
    expect(await cancel(second)).toMatchObject({ status: 'running', cancelRequested: true });
    expect(await cancel(unanswered)).toMatchObject({ status: 'queued' });
    await cancel(second);
    await shop.online();
    await shop.reaches(second, 'cancelled');
    await shop.reaches(unanswered, 'cancelled');
    expect(runner.asked('startRun')).toHaveLength(3);
    expect(await shop.audit('run.cancel')).toHaveLength(4);
  });

  test("a runner can neither speak for another's run nor fetch its skills", async () => {
    const [shop, other] = [await workshop(team), await workshop(team)];
    const ada = await shop.member('operator');
    await ada.api.pushAccountSkill({ params: { name: 'mine' }, body: await skillArchive('mine') });
    const runId = await shop.running({}, ada.api);
    expect(shop.runner.runs.get(runId)!.input.withAccountSkills).toBe(true);
    const skillsFor = async ({ token }) => {
      const names: string[] = [];
      for await (const { name } of await createClient({ url: team.url, token }).exportRunSkills({ params: { runId } }))
        names.push(name);
      return names;
    };
    expect(await skillsFor(shop.runner)).toEqual(['mine']);
    expect(await refusal(skillsFor(other.runner))).toBe('404 not_found');

    other.runner.start({ runId });
    await other.finish(await other.start());
    other.runner.finish(runId);
    await eventually(() => other.runner.runs.get(runId)!.acked).toBe(true);
    expect((await shop.run(runId)).status).toBe('running');
    expect(await refusal(other.run(runId))).toBe('404 not_found');
    await shop.finish(runId);
    expect(await refusal(skillsFor(shop.runner))).toBe('404 not_found');
  });

  test('what a runner reports is capped', async () => {
    const shop = await workshop(team);
    const runId = await shop.running();
    shop.runner.send({ type: 'run', runId, result: { ...noResult, status: 'failed', report: 'x'.repeat(40_000) } });
    const files = Array.from({ length: 200 }, () => 'p'.repeat(4000));
    await shop.finish(runId, {
      changedFiles: files,
      expectedFiles: [{ name: 'all', pattern: null, files }],
      costUsd: 1e300,
      extra: 'unlisted',
    } as object);
    const stored = JSON.stringify(await shop.run(runId));
    expect(JSON.parse(stored)).toMatchObject({ status: 'succeeded', usage: { costUsd: 1e6 } });
    expect(stored.length).toBeLessThan(300_000);
    expect(stored).not.toContain('unlisted');
  });

  test("a finished run follows its pull request's state", async () => {
    const shop = await workshop(team);
    const pullRequest = { url: 'https://github.invalid/acme/shop/pull/7', number: 7, state: 'open' } as const;
    const runId = await shop.finish(await shop.start(), { pullRequest });
    shop.runner.finish(runId, { pullRequest: { ...pullRequest, state: 'merged' } });
    await eventually(async () => (await shop.run(runId)).pullRequest?.state).toBe('merged');
  });

  test("history and usage are filtered, and hold only the caller's projects", async () => {
    const [shop, other] = [await workshop(team), await workshop(team)];
    const { api, id: userId } = await shop.member('operator');
    const old = await shop.finish(await shop.start({ skill: 'lint' }), { costUsd: 2, status: 'failed' });
    const mine = await shop.finish(await shop.start({}, api), { costUsd: 0.1 });
    const later = await shop.finish(await shop.start(), { costUsd: 0.2 });
    const unpriced = await shop.finish(await shop.start());
    await other.finish(await other.start(), { costUsd: 50 });
    // Half past midnight in Kathmandu is the evening before in UTC.
    const date = now(-3 * day).slice(0, 10);
    const createdAt = new Date(`${date}T00:30:00+05:45`).toISOString();
    await team.withStore(({ db }) => db.updateTable('runs').set({ createdAt }).where('id', '=', old).execute());

    const ids = async (query) => (await api.listRuns({ query })).items.map(({ id }) => id);
    expect(await ids({})).toEqual([unpriced, later, mine, old]);
    expect(await ids({ limit: 2, cursor: (await api.listRuns({ query: { limit: 2 } })).next })).toEqual([mine, old]);
    for (const query of [{ skill: 'lint' }, { status: 'failed' }, { before: now(-day) }])
      expect(await ids(query)).toEqual([old]);
    expect(await ids({ userId })).toEqual([mine]);
    expect(await ids({ projectId: other.projectId })).toEqual([]);
    expect(await ids({ projectId: shop.projectId, skill: 'summary', userId, origin: 'manual' })).toEqual([mine]);
    expect(await ids({ skill: 'lint', userId })).toEqual([]);
    const outsider = (await team.member()).api;
    expect((await outsider.listRuns({ query: { skill: 'lint' } })).items).toEqual([]);
    expect((await outsider.getUsage()).total.runs).toBe(0);

    const usage = await api.getUsage({ query: { days: 7, timeZone: 'Asia/Kathmandu' } });
    expect(usage.total).toEqual({ runs: 4, costUsd: 2.3, unpricedRuns: 1, inputTokens: 400, outputTokens: 40 });
    expect(usage.byDay).toHaveLength(7);
    expect(usage.byDay.find((entry) => entry.day === date)).toMatchObject({ runs: 1, costUsd: 2 });
    expect(usage.byProject).toMatchObject([{ name: shop.name, costUsd: 2.3 }]);
    expect(usage.bySkill).toMatchObject([
      { skill: 'lint', costUsd: 2 },
      { skill: 'summary', costUsd: 0.3, unpricedRuns: 1 },
    ]);
    expect((await api.getUsage({ query: { days: 2, skill: 'lint' } })).total.runs).toBe(0);
  });
}
