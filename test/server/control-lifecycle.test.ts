import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { createClient } from '../../src/protocol/client.ts';
import { scratch, succeeds } from '../support/scratch.ts';
import { serve, startTeam } from '../support/server.ts';
import { farOff } from './control/samples.ts';
import { deliver, eventually, workshop } from './control/workshop.ts';
import { onEachEngine, refusal, stopsAfter } from './engines.ts';

const args = ['--no-runner'];

onEachEngine((engine) => {
  test('serve keeps one built-in runner going in a process of its own, the same one after a restart', async () => {
    const [machine, env] = [scratch(), await engine.emptyDatabase()];
    const team = await stopsAfter(startTeam(machine, { env }));
    const runners = async (url) => (await createClient({ url, token: team.admin.token }).listRunners()).items;
    await eventually(() => runners(team.url)).toMatchObject([{ builtIn: true, status: 'online' }]);
    const [{ id }] = await runners(team.url);
    expect(await refusal(team.admin.api.deleteRunner({ params: { runnerId: id } }))).toBe('409 built_in');

    process.kill(Number(execFileSync('pgrep', ['-P', String(team.child.pid)])), 'SIGKILL');
    await eventually(() => team.output.stderr.match(/a runner connected/g)).toHaveLength(2);
    expect((await team.stop()).code).toBe(0);

    const without = await stopsAfter(serve(machine, { env, args }));
    expect(await runners(without.url)).toMatchObject([{ id, status: 'offline' }]);
    await without.stop();
    const { url } = await stopsAfter(serve(machine, { env }));
    await eventually(() => runners(url)).toMatchObject([{ id, status: 'online' }]);
  });

  test('a server that is killed loses no run and repeats none', async () => {
    const [machine, env] = [scratch(), await engine.emptyDatabase()];
    const team = await stopsAfter(startTeam(machine, { env, args }));
    const { runner, ...shop } = await workshop(team);
    const ending = await shop.running();
    const { startRun } = runner.handlers;
    runner.handlers.startRun = (input) => new Promise(() => runner.start(input));
    const unanswered = await shop.start();
    await eventually(() => runner.runs.size).toBe(2);

    await team.stop('SIGKILL');
    runner.finish(ending, { report: 'while the server was down' });
    runner.handlers.startRun = startRun;
    await stopsAfter(serve(machine, { env, args, port: Number(new URL(team.url).port) }));
    await runner.connect();
    await shop.reaches(ending, 'succeeded');
    await shop.finish(unanswered);
    expect(runner.runs.size).toBe(2);
    expect(await shop.audit('run.finish')).toHaveLength(2);
  });

  test('projects, runs and secrets come through a backup from SQLite', async () => {
    const machine = scratch();
    const key = { SKILLMOAT_KEY: 'ab'.repeat(32) };
    const team = await stopsAfter(startTeam(machine, { env: key, args }));
    const { admin, params, runner, ...shop } = await workshop(team);
    const run = { skill: 'summary' };
    const done = await shop.finish(await shop.start(), { costUsd: 0.75, report: 'kept' });
    await admin.createBudget({ body: { ...params, period: 'month', limitUsd: 1, action: 'stop' } });
    await admin.createSchedule({ params, body: { name: 'yearly', cron: farOff, run } });
    await admin.rotateWebhookSecret({ params });
    const trigger = await admin.createTrigger({ params, body: { name: 'hook', run } });
    const state = () =>
      Promise.all([shop.run(done), admin.listBudgets(), admin.listSchedules({ params }), admin.getUsage()]);
    const before = await state();
    await succeeds(machine.project.runWith({ env: key }, 'admin', 'backup', 'team.backup', '--data', team.data));
    await team.stop();

    const [data, env] = [machine.project.join('new'), { ...key, ...(await engine.emptyDatabase()) }];
    await succeeds(machine.project.runWith({ env }, 'admin', 'restore', '-y', 'team.backup', '--data', data));
    await stopsAfter(serve(machine, { data, env, args, port: Number(new URL(team.url).port) }));
    expect(await state()).toEqual(before);
    await runner.connect();
    await shop.finish((await deliver(trigger, {})).runId);
  });
});
