import { expect, test } from 'vitest';
import { day, now } from '../../../src/server/clock.ts';
import { refusal, type SharedTeam } from '../engines.ts';
import { eventually, workshop } from './workshop.ts';

/** A zone in which it is about noon, so that no day ends during a test. */
const hours = 12 - new Date().getUTCHours();
const timeZone = `Etc/GMT${hours > 0 ? '-' : '+'}${Math.abs(hours)}`;

export function budgetCases(team: SharedTeam) {
  const create = (body) =>
    team.admin.api.createBudget({ body: { period: 'day', timeZone, limitUsd: 1, action: 'stop', ...body } });

  test('a budget alerts once at each threshold, then stops new runs and no running one', async () => {
    const { admin, projectId, ...shop } = await workshop(team);
    const { id: budgetId, resetsAt } = await create({ projectId });
    const read = async () => (await admin.listBudgets({ query: { projectId } })).items[0];
    const going = await shop.running();
    const percents: number[][] = [];
    for (const costUsd of [0.3, 0.3, 0.1, 0.1, null, 0.2]) {
      await shop.finish(await shop.start(), { costUsd });
      percents.push((await read()).alerts.map(({ percent }) => percent));
    }
    expect(percents).toEqual([[], [50], [50], [50, 80], [50, 80], [50, 80, 100]]);
    expect(await read()).toMatchObject({ spentUsd: 1, unpricedRuns: 1, stopped: true });
    expect(await shop.audit('budget.alert')).toHaveLength(3);
    await expect(shop.start()).rejects.toMatchObject({
      status: 409,
      code: 'budget_exceeded',
      details: { budgetId, resetsAt },
    });
    await shop.finish(going);
    expect(shop.runner.asked('cancelRun')).toEqual([]);

    const raised = await admin.updateBudget({ params: { budgetId }, body: { limitUsd: 2 } });
    expect(raised).toMatchObject({ stopped: false, alerts: [{ percent: 50 }] });
    await shop.running();
  });

  test("deleting a project leaves its spending in its members' budgets", async () => {
    const [shop, other] = [await workshop(team), await workshop(team)];
    const ada = await shop.member('operator');
    await other.admin.setProjectMember({ params: { ...other.params, userId: ada.id }, body: { role: 'operator' } });
    await create({ userId: ada.id, limitUsd: 1.5 });
    await other.finish(await other.start({}, ada.api), { costUsd: 2 });
    await other.admin.deleteProject({ params: other.params });
    expect((await ada.api.listBudgets()).items).toMatchObject([{ spentUsd: 2, stopped: true }]);
    await expect(shop.start({}, ada.api)).rejects.toThrow('$1.50, is used up');
  });

  test("a queued run does not start once its budget has stopped, on the server or in the runner's queue", async () => {
    const shop = await workshop(team, { hello: { places: 2 } });
    await create({ projectId: shop.projectId });
    const going = await shop.running();
    shop.runner.onStart = (id) =>
      Object.assign(shop.runner.runs.get(id)!.result, { status: 'queued', phase: 'queued' });
    const [onRunner, onServer] = [await shop.start(), await shop.start()];
    await eventually(() => shop.runner.runs.has(onRunner)).toBe(true);
    await shop.finish(going, { costUsd: 1 });
    for (const id of [onRunner, onServer]) {
      await shop.reaches(id, 'cancelled');
      expect((await shop.run(id)).reason).toContain('used up');
    }
    expect(shop.runner.runs.has(onServer)).toBe(false);
  });

  test("a member's budget covers all their projects, nobody else, and only this period", async () => {
    const [shop, other] = [await workshop(team), await workshop(team)];
    const [ada, bo] = [await shop.member('operator'), await shop.member('operator')];
    await other.admin.setProjectMember({ params: { ...other.params, userId: ada.id }, body: { role: 'operator' } });
    await create({ userId: ada.id });
    await create({ projectId: other.projectId, action: 'alert', limitUsd: 0.5 });
    const dear = await other.finish(await other.start({}, ada.api), { costUsd: 5 });
    expect(await refusal(shop.start({}, ada.api))).toBe('409 budget_exceeded');
    await shop.start({}, bo.api);
    await other.start();
    expect((await ada.api.listBudgets()).items).toHaveLength(2);
    expect((await bo.api.listBudgets({ query: other.params })).items).toEqual([]);

    await team.withStore(({ db }) =>
      db
        .updateTable('runs')
        .set({ createdAt: now(-day) })
        .where('id', '=', dear)
        .execute(),
    );
    await shop.start({}, ada.api);
  });

  test('a budget needs one owner that exists and a real time zone', async () => {
    expect(await refusal(create({}))).toBe('400 invalid_request');
    expect(await refusal(create({ userId: 'nobody' }))).toBe('404 not_found');
    expect(await refusal(create({ userId: team.admin.id, timeZone: 'Mars/Olympus' }))).toBe('400 invalid_request');
  });
}
