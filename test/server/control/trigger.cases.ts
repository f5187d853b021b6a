import { expect, test } from 'vitest';
import { refusal, type SharedTeam } from '../engines.ts';
import { deliver, workshop } from './workshop.ts';

export function triggerCases(team: SharedTeam) {
  const terms = {
    name: 'on issue',
    run: { skill: 'triage', arguments: 'issue {{issue.number}}' },
    fields: [{ path: 'issue.number' }],
  };
  const payload = { issue: { number: 7, title: 'never passed on' } };

  async function triggered(body = {}) {
    const shop = await workshop(team);
    const owner = await shop.member('operator');
    const trigger = await owner.api.createTrigger({ params: shop.params, body: { ...terms, ...body } });
    const outcome = async (sent: unknown = payload, options = {}) => (await deliver(trigger, sent, options)).outcome;
    return { ...shop, owner, trigger, outcome, params: { ...shop.params, triggerId: trigger.id } };
  }

  test('a signed delivery starts one run with only the listed fields, and a replay gets 409', async () => {
    const { trigger, owner, params, ...shop } = await triggered();
    const answers = await Promise.all([1, 2, 3].map(() => deliver(trigger, payload, { id: 'd-1' })));
    expect(answers.map(({ outcome }) => outcome).sort()).toEqual(['409 replayed', '409 replayed', 'started']);
    const { runId } = answers.find(({ outcome }) => outcome === 'started')!;
    await shop.reaches(runId, 'running');
    expect(shop.runner.asked('startRun')).toMatchObject([{ arguments: 'issue 7' }]);
    expect(await shop.run(runId)).toMatchObject({ origin: 'trigger', startedBy: { id: owner.id } });
    expect((await owner.api.listDeliveries({ params })).items).toMatchObject([{ id: 'd-1', runId }]);
    expect(JSON.stringify([await owner.api.listTriggers({ params }), await shop.audit('trigger')])).not.toContain(
      trigger.secret,
    );
  });

  test("an edit does not replace another's that it has not seen", async () => {
    const { trigger, owner, params } = await triggered();
    const edit = (change) =>
      owner.api.updateTrigger({ params, body: { run: { ...trigger.run, ...change }, was: { run: trigger.run } } });
    await edit({ output: 'pr' });
    expect(await refusal(edit({ timeoutMinutes: 5 }))).toBe('409 stale');
  });

  test('a delivery that is not rightly signed gets 401 and leaves no trace', async () => {
    const { trigger, outcome, admin, params } = await triggered({ perHour: 1 });
    const refusals = [
      await outcome(payload, { sent: 'not even JSON' }),
      await outcome(payload, { ageSeconds: 310 }),
      await outcome(payload, { ageSeconds: -400 }),
      await outcome(payload, { id: 'a.b' }),
      (await deliver({ ...trigger, secret: 'wrong' }, payload)).outcome,
      (await deliver({ ...trigger, url: `${trigger.url}0` }, payload)).outcome,
    ];
    expect(new Set(refusals)).toEqual(new Set(['401 unauthenticated']));
    expect((await admin.listDeliveries({ params })).items).toEqual([]);
    const rotated = await admin.rotateTriggerSecret({ params });
    expect(await outcome()).toBe('401 unauthenticated');
    expect((await deliver(rotated, payload, { ageSeconds: 200 })).outcome).toBe('started');
  });

  test('size, content and rate are limited', async () => {
    const { outcome, runner } = await triggered({ perHour: 3 });
    expect(await outcome({ ...payload, filler: 'x'.repeat(256 * 1024) })).toBe('413 too_large');
    expect(await outcome('{')).toBe('422 invalid_payload');
    expect(await outcome({ issue: { number: '7 and more words' } })).toBe('422 invalid_payload');
    expect(runner.asked('startRun')).toEqual([]);
    expect([await outcome(), await outcome()]).toEqual(['started', '429 rate_limited']);
  });

  test('nothing starts when it is switched off, over budget, or its owner is disabled', async () => {
    const { outcome, admin, owner, params, projectId, ...shop } = await triggered();
    await owner.api.updateTrigger({ params, body: { enabled: false } });
    expect(await outcome()).toBe('409 trigger_disabled');
    await owner.api.updateTrigger({ params, body: { enabled: true } });
    await admin.createBudget({ body: { projectId, period: 'month', limitUsd: 1, action: 'stop' } });
    await shop.finish(await shop.start(), { costUsd: 1 });
    expect(await outcome()).toBe('409 budget_exceeded');
    await admin.updateMember({ params: { userId: owner.id }, body: { disabled: true } });
    expect(await outcome()).toBe('403 forbidden');
    const { items } = await admin.listTriggers({ params: { projectId } });
    expect(items).toMatchObject([{ problem: 'its owner is no longer an operator of the project' }]);
  });

  test('a template may use only listed fields', async () => {
    const { admin, params } = await triggered();
    expect(await refusal(admin.updateTrigger({ params, body: { fields: [] } }))).toBe('422 invalid_trigger');
  });
}
