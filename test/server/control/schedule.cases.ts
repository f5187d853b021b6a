import { expect, test } from 'vitest';
import { day } from '../../../src/server/clock.ts';
import { refusal, type SharedTeam } from '../engines.ts';
import { farOff } from './samples.ts';
import { fireNow, workshop } from './workshop.ts';

export function scheduleCases(team: SharedTeam) {
  async function scheduled(body = {}) {
    const shop = await workshop(team);
    const owner = await shop.member('operator');
    const schedule = await owner.api.createSchedule({
      params: shop.params,
      body: { name: 'nightly', cron: farOff, run: { skill: 'summary', arguments: 'all' }, ...body },
    });
    const params = { ...shop.params, scheduleId: schedule.id };
    return {
      ...shop,
      owner,
      schedule,
      fire: (lateMs?: number) => fireNow(team, schedule, lateMs),
      update: (change, api = shop.admin) => api.updateSchedule({ params, body: change }),
    };
  }

  test('of many who ask at once for the last place among schedules or triggers, one gets it', async () => {
    const { admin, params } = await workshop(team);
    const terms = { name: 'one more', run: { skill: 'summary' } };
    for (const create of [
      () => admin.createSchedule({ params, body: { ...terms, cron: farOff } }),
      () => admin.createTrigger({ params, body: terms }),
    ]) {
      const atOnce = (count) => Promise.all(Array.from({ length: count }, () => refusal(create())));
      // At once too, so that the server's connections to its database are open by the last round.
      await atOnce(99);
      const outcomes = await atOnce(10);
      expect(outcomes.sort()).toEqual([...Array(9).fill('409 too_many'), 'not refused']);
    }
  });

  test('a schedule runs as its owner, and not while its last run is going', async () => {
    const { schedule, owner, ...shop } = await scheduled();
    const first = await shop.fire();
    expect(first).toMatchObject({ nextAt: schedule.nextAt, lastFiring: { outcome: 'started' } });
    const { runId } = first.lastFiring!;
    expect(await shop.run(runId)).toMatchObject({
      origin: 'schedule',
      startedBy: { id: owner.id },
      request: { arguments: 'all' },
    });
    expect((await shop.fire()).lastFiring).toMatchObject({
      outcome: 'skipped',
      reason: 'its last run was still going',
    });
    await shop.finish(runId);
    expect((await shop.fire()).lastFiring?.outcome).toBe('started');
    expect((await shop.admin.listRuns({ query: { originId: schedule.id } })).items).toHaveLength(2);
  });

  test('missed firings are skipped, or caught up once', async () => {
    const shop = await scheduled();
    expect((await shop.fire(800 * day)).lastFiring).toMatchObject({
      outcome: 'skipped',
      reason: 'its time had passed',
    });
    await shop.offline();
    expect((await shop.fire(day)).lastFiring).toMatchObject({ outcome: 'skipped', reason: 'the runner was offline' });
    await shop.update({ missed: 'catch-up' });
    const { lastFiring, nextAt } = await shop.fire(800 * day);
    expect(nextAt).toBe(shop.schedule.nextAt);
    await shop.online();
    await shop.finish(lastFiring!.runId);
    expect(shop.runner.runs.size).toBe(1);
  });

  test('five failures in a row switch it off, and a success starts the count again', async () => {
    const shop = await scheduled();
    const fail = async (status) => shop.finish((await shop.fire()).lastFiring!.runId, { status });
    const read = async () => (await shop.admin.listSchedules({ params: shop.params })).items[0];
    for (const status of ['failed', 'succeeded', 'failed', 'timed_out', 'failed', 'failed']) await fail(status);
    expect(await read()).toMatchObject({ enabled: true, failuresInARow: 4 });
    await fail('failed');
    expect(await read()).toMatchObject({ enabled: false, nextAt: null, disabledReason: 'it failed 5 times in a row' });
    expect(await shop.audit('schedule.disable')).toHaveLength(1);
    expect(await shop.update({ enabled: true })).toMatchObject({
      failuresInARow: 0,
      disabledReason: null,
      nextAt: shop.schedule.nextAt,
    });
  });

  test("its owner's role is checked at each firing", async () => {
    const { admin, params, owner, ...shop } = await scheduled();
    await admin.setProjectMember({ params: { ...params, userId: owner.id }, body: { role: 'viewer' } });
    expect((await admin.listSchedules({ params })).items).toMatchObject([
      { enabled: true, problem: 'its owner is no longer an operator of the project' },
    ]);
    expect(await shop.fire()).toMatchObject({ enabled: false, lastFiring: { outcome: 'failed', runId: null } });
    expect(shop.runner.runs.size).toBe(0);
  });

  test("an operator can switch off an admin's bypassing schedule, but not steer it", async () => {
    const { owner, update } = await scheduled();
    const bypassing = await update({ run: { skill: 'summary', permissionMode: 'bypassPermissions' } });
    expect(bypassing.owner.id).toBe(team.admin.id);
    expect(await refusal(update({ cron: '0 * * * *' }, owner.api))).toBe('403 forbidden');
    expect(await update({ enabled: false }, owner.api)).toMatchObject({ nextAt: null, owner: { id: team.admin.id } });
    expect(await refusal(update({ enabled: true }, owner.api))).toBe('403 forbidden');
  });

  test('switching a schedule leaves it with its owner, who must still be an operator', async () => {
    const { owner, update, admin, projectId } = await scheduled();
    await update({ enabled: false });
    expect(await update({ enabled: true })).toMatchObject({ enabled: true, owner: { id: owner.id } });
    await admin.setProjectMember({ params: { projectId, userId: owner.id }, body: { role: 'viewer' } });
    expect(await refusal(update({ enabled: true }))).toBe('403 forbidden');
  });

  test('a pattern is read in its time zone, and a bad one is refused', async () => {
    const preview = (cron, timeZone?: string) => team.admin.api.previewSchedule({ query: { cron, timeZone } });
    const { times } = await preview('0 9 * * *', 'Asia/Tokyo');
    expect(times.map((time) => time.slice(11, 16))).toEqual(Array(5).fill('00:00'));
    expect(await refusal(preview('* * * * *'))).toBe('422 invalid_cron');
  });
}
