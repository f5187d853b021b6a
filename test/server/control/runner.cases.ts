import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../../src/protocol/client.ts';
import { closeCodes } from '../../../src/protocol/link/messages.ts';
import { now } from '../../../src/server/clock.ts';
import { runnerError, SimulatedRunner } from '../../support/simulated-runner.ts';
import { refusal, type SharedTeam } from '../engines.ts';
import { statusOf, workshop } from './workshop.ts';

export function runnerCases(team: SharedTeam) {
  const pair = (token) => createClient({ url: team.url, token }).pairRunner({ body: { name: 'box' } });

  test('a code pairs one runner, however many try it at once, and only hashes are kept', async () => {
    const { code } = await team.admin.api.createPairingCode({ body: { name: 'build box' } });
    const tries = await Promise.allSettled(Array.from({ length: 6 }, () => pair(code)));
    const paired = tries.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []));
    expect(paired).toMatchObject([{ name: 'build box' }]);
    expect(await refusal(pair(code))).toBe('401 unauthenticated');
    expect(await statusOf(team.admin.api, paired[0].id)).toBe('offline');
    const rows = await team.withStore(({ db }) => db.selectFrom('runners').selectAll().execute());
    expect(JSON.stringify(rows)).not.toContain(paired[0].token);
  });

  test('a code lasts ten minutes, and no longer than its maker is an admin', async () => {
    const { code, expiresAt } = await team.admin.api.createPairingCode();
    expect(Math.round((Date.parse(expiresAt) - Date.now()) / 60_000)).toBe(10);
    await team.withStore(({ db }) =>
      db
        .updateTable('pairingCodes')
        .set({ expiresAt: now(-1) })
        .execute(),
    );
    expect(await refusal(pair(code))).toBe('401 unauthenticated');

    const { id: userId, api } = await team.member();
    await team.admin.api.updateMember({ params: { userId }, body: { role: 'admin' } });
    const theirs = await api.createPairingCode();
    await team.admin.api.updateMember({ params: { userId }, body: { role: 'member' } });
    expect(await refusal(pair(theirs.code))).toBe('401 unauthenticated');
  });

  test("a runner's token is no member's, and a member's is no runner's", async () => {
    const { token } = await SimulatedRunner.pair(team.url, team.admin.api);
    expect(await refusal(createClient({ url: team.url, token }).listProjects())).toBe('401 unauthenticated');
    await expect(new SimulatedRunner({ ...team.admin, url: team.url }).connect()).rejects.toThrow('401');
  });

  test('a second connection replaces the first, and another link version is turned away', async () => {
    const { runner, admin } = await workshop(team);
    const first = runner.closed;
    await runner.connect();
    expect(await first).toBe(closeCodes.replaced);
    expect(await statusOf(admin, runner.id)).toBe('online');

    const newer = Object.assign(new SimulatedRunner(runner), { hello: { linkVersion: 99 } });
    await newer.connect();
    expect(await newer.closed).toBe(closeCodes.wrongVersion);
    expect(await statusOf(admin, runner.id)).toBe('online');
  });

  test('release 0.1.0 is served the policy that it knows, its runners get no runs, and admins are told', async () => {
    const shop = await workshop(team);
    const { admin, params, runner } = shop;
    const member = await team.member();
    const heardAs = async (client) => {
      const headers = { 'user-agent': client, authorization: `Bearer ${member.token}` };
      return (await fetch(`${team.url}/api/v1/policy`, { headers })).json();
    };
    const warnings = async () => (await admin.getPolicy()).warnings.join('\n');
    await shop.offline();
    const queued = await shop.start({});
    const policy = { notRunnable: ['x'], requireApproved: true, strictTools: false };
    await admin.setPolicy({ body: { policy } });
    onTestFinished(async () => {
      await admin.setPolicy({ body: { policy: {} } });
    });

    expect(await heardAs('skillmoat')).toEqual({
      policy: { notRunnable: ['x'] },
      updatedAt: expect.any(String),
      warnings: [],
    });
    expect(await warnings()).toContain(`0.1.0: \`requireApproved\`, for ${member.email}`);
    expect(await warnings()).toContain('These runners cannot enforce `requireApproved`');
    expect(await heardAs('skillmoat/0.2.0')).toMatchObject({ policy });
    expect(await warnings()).not.toContain(member.email);

    await shop.online();
    await shop.reaches(queued, 'cancelled');
    expect(await refusal(admin.startRun({ params, body: { skill: 'summary' } }))).toBe('409 runner_outdated');
    expect(runner.asked('startRun')).toEqual([]);
    await shop.offline();
    runner.hello = { checksPolicy: true };
    await shop.online();
    await shop.running({});
    expect(runner.asked('startRun')).toMatchObject([{ team: { policy } }]);
    for (const body of [{ arguments: 'Tidy up' }, { skill: 'summary', persona: 'ada' }])
      expect(await refusal(admin.startRun({ params, body }))).toBe('409 runner_outdated');
    expect(await refusal(admin.startRun({ params, body: {} }))).toBe('422 nothing_to_run');
  });

  test('a persona that the project lacks is refused at once, and one that was just pushed is not', async () => {
    const { admin, params, runner, offline } = await workshop(team, { hello: { takesTasks: true } });
    const summary = { role: null, runtime: null, model: null, skills: [], errors: [], warnings: [] };
    const push = (...slugs) => {
      const personas = slugs.map((slug) => ({ ...summary, slug, name: slug }));
      runner.handlers.inventory = () => ({ commit: 'c'.repeat(40), skills: [], personas });
    };
    const task = (persona) => ({ persona, arguments: 'Tidy up' });
    const timing = { name: 'weekly', cron: '0 9 1 1 *', timeZone: 'UTC' };
    push('analyst');
    const { id: scheduleId } = await admin.createSchedule({ params, body: { ...timing, run: task('analyst') } });
    const { id: triggerId } = await admin.createTrigger({ params, body: { name: 'asked', run: task('analyst') } });
    const ways = [
      (run) => admin.startRun({ params, body: run }),
      (run) => admin.createSchedule({ params, body: { ...timing, run } }),
      (run) => admin.createTrigger({ params, body: { name: 'other', run } }),
      (run) => admin.updateSchedule({ params: { ...params, scheduleId }, body: { run } }),
      (run) => admin.updateTrigger({ params: { ...params, triggerId }, body: { run } }),
    ];
    for (const way of ways) expect(await refusal(way(task('writer')))).toBe('422 unknown_persona');
    push('analyst', 'writer');
    for (const way of ways) await way(task('writer'));
    await offline();
    await expect(ways[1](task('analist'))).rejects.toMatchObject({ hint: 'did you mean analyst?' });
  });

  test('a persona is not run by another agent than its provider', async () => {
    const { admin, params, runner } = await workshop(team, { hello: { takesTasks: true } });
    const persona = {
      slug: 'gem',
      name: 'Gem',
      role: null,
      runtime: 'gemini-cli',
      model: null,
      skills: [],
      errors: [],
      warnings: [],
    };
    runner.handlers.inventory = () => ({ commit: 'c'.repeat(40), skills: [], personas: [persona] });
    expect(await refusal(admin.startRun({ params, body: { persona: 'gem', arguments: 'Tidy up' } }))).toBe(
      '422 unknown_profile',
    );
  });

  test('a task that starts with `/name` goes by that skill, in lists and in policy', async () => {
    const { admin, params } = await workshop(team, { hello: { takesTasks: true, checksPolicy: true } });
    const start = (text) => admin.startRun({ params, body: { arguments: text } });
    const names = [];
    for (const text of ['/summary of May', '/etc/hosts is wrong', 'Use /summary'])
      names.push((await start(text)).skill);
    expect(names).toEqual(['summary', '(task)', '(task)']);
    await admin.setPolicy({ body: { policy: { notRunnable: ['summary'] } } });
    onTestFinished(async () => {
      await admin.setPolicy({ body: { policy: {} } });
    });
    expect(await refusal(start('/summary of May'))).toBe('409 not_runnable');
  });

  test('deleting a runner disconnects it and fails its runs; its project can move to another', async () => {
    const shop = await workshop(team);
    const runId = await shop.running();
    await shop.admin.deleteRunner({ params: { runnerId: shop.runner.id } });
    expect(await shop.runner.closed).toBe(closeCodes.revoked);
    await expect(shop.runner.connect()).rejects.toThrow('401');
    expect(await shop.run(runId)).toMatchObject({ status: 'failed', reason: 'its runner was deleted' });
    expect(await refusal(shop.start())).toBe('409 no_runner');

    const { runner } = await workshop(team);
    await shop.admin.updateProject({ params: shop.params, body: { runnerId: runner.id } });
    expect(runner.runs.has(await shop.running())).toBe(true);
  });

  test('a project has the place that its runner found, and members see only their own', async () => {
    const [shop] = [await workshop(team, { project: { defaultProfile: 'codex' } }), await workshop(team)];
    const { api } = await shop.member('viewer');
    expect((await api.listProjects()).items).toMatchObject([
      {
        id: shop.projectId,
        role: 'viewer',
        base: 'main',
        github: 'acme/shop',
        defaultProfile: 'codex',
        permissionMode: 'acceptEdits',
        runner: { status: 'online', profiles: [{ name: 'claude-code' }, { name: 'codex' }] },
      },
    ]);
  });

  test("a project cannot go beyond its runner's policy", async () => {
    const shop = await workshop(team, { hello: { maxPermissionMode: 'dontAsk' } });
    const { admin, params, runner } = shop;
    const create = (body) => admin.createProject({ body: { name: 'x', runnerId: runner.id, path: '/srv/x', ...body } });
    expect((await admin.getProject({ params })).permissionMode).toBe('dontAsk');
    expect(await refusal(admin.updateProject({ params, body: { permissionMode: 'auto' } }))).toBe('422 above_ceiling');
    expect(await refusal(shop.start({ permissionMode: 'acceptEdits' }))).toBe('422 above_ceiling');
    expect(await refusal(create({ defaultProfile: 'none' }))).toBe('422 unknown_profile');
    expect(await refusal(create({ name: shop.name }))).toBe('409 name_taken');
    runner.handlers.checkProject = () => Promise.reject(runnerError('folder_not_allowed', 'refused'));
    expect(await refusal(create({}))).toBe('409 folder_not_allowed');
    await shop.offline();
    expect(await refusal(create({}))).toBe('503 runner_offline');
    expect(await admin.updateProject({ params, body: { name: `${shop.name}!` } })).toMatchObject({ path: '/srv/shop' });
  });

  test('a project is deleted only once its runs are over', async () => {
    const { admin, params, ...shop } = await workshop(team);
    const runId = await shop.running();
    expect(await refusal(admin.deleteProject({ params }))).toBe('409 runs_unfinished');
    await shop.finish(runId);
    await admin.deleteProject({ params });
    expect(await refusal(admin.getProject({ params }))).toBe('404 not_found');
  });
}
