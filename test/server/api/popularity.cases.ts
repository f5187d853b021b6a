import { expect, test } from 'vitest';
import { day, now } from '../../../src/server/clock.ts';
import { refusal, type SharedTeam } from '../engines.ts';

export function popularityCases(team: SharedTeam) {
  test('reported installs order the leaderboard and fill the usage', async () => {
    const [ada, bo] = [await team.member(), await team.member()];
    const [quiet, loved] = [await team.publish('quiet'), await team.publish('loved')];
    const report = ({ api }, skills, agents: string[] = []) =>
      api.reportInstalls({ body: { skills: skills.map(({ name, digest }) => ({ name, digest })), agents } });
    await Promise.all([
      report(ada, [loved], ['codex']),
      report(ada, [loved], ['codex', 'claude-code']),
      report(bo, [loved, quiet]),
    ]);
    expect(await report(bo, [{ name: 'quiet', digest: loved.digest }])).toEqual({ counted: 0 });

    expect(await ada.api.getSkillUsage({ params: { name: 'loved' } })).toMatchObject({
      installs: 3,
      members: 2,
      versions: [{ version: 1, installs: 3 }],
      agents: [
        { agent: 'codex', installs: 2 },
        { agent: 'claude-code', installs: 1 },
      ],
    });
    const { days } = await ada.api.getSkillUsage({ params: { name: 'quiet' } });
    expect([days.length, days.slice(-2).reduce((sum, day) => sum + day.installs, 0)]).toEqual([30, 1]);

    await team.withStore(({ db }) =>
      db
        .updateTable('skillInstalls')
        .set({ day: '2020-01-01' })
        .where('name', '=', 'loved')
        .where('userId', '=', bo.id)
        .execute(),
    );
    const top = async (period) =>
      (await ada.api.getLeaderboard({ query: { period, limit: 2 } })).items.map(
        ({ name, installs }) => `${name} ${installs}`,
      );
    expect(await top('all')).toEqual(['loved 3', 'quiet 1']);
    expect(await top('week')).toEqual(['loved 2', 'quiet 1']);
  });

  test("a member's reports add at most 1,000 installs of a version a day, and a skill has 200 agents", async () => {
    const ada = await team.member();
    const { name, digest } = await team.publish('inflated');
    const report = (agents) => ada.api.reportInstalls({ body: { skills: [{ name, digest }], agents } });
    const made = (prefix) => Array.from({ length: 150 }, (_, at) => `${prefix}-${at}`);
    await report(made('a'));
    await report([...made('b'), 'a-149']);
    await team.withStore(async ({ db }) => {
      const agents = await db.selectFrom('skillAgents').selectAll().where('name', '=', name).execute();
      expect([agents.length, agents.find(({ agent }) => agent === 'a-149')?.count]).toEqual([200, 2]);
      await db.deleteFrom('skillInstalls').where('name', '=', name).execute();
      // Tomorrow too, in case midnight passes.
      const days = [0, day].map((ms) => ({ name, version: 1, userId: ada.id, day: now(ms).slice(0, 10), count: 1000 }));
      await db.insertInto('skillInstalls').values(days).execute();
    });
    expect(await report([])).toEqual({ counted: 0 });
    expect((await ada.api.getSkill({ params: { name } })).installs).toBe(2);
  });

  test('each member has one review, which they or an admin can delete', async () => {
    const [ada, bo] = [await team.member(), await team.member()];
    const params = { name: (await team.publish('rated')).name, userId: ada.id };
    await ada.api.writeReview({ params, body: { rating: 1 } });
    await ada.api.writeReview({ params, body: { rating: 5, text: 'Better now' } });
    await bo.api.writeReview({ params, body: { rating: 4 } });
    expect((await bo.api.getSkill({ params })).rating).toEqual({ average: 4.5, count: 2 });
    const { next } = await bo.api.listReviews({ params, query: { limit: 1 } });
    expect((await bo.api.listReviews({ params, query: { cursor: next! } })).items).toMatchObject([
      { text: 'Better now' },
    ]);

    expect(await refusal(bo.api.deleteReview({ params }))).toBe('403 forbidden');
    await team.admin.api.deleteReview({ params });
    await bo.api.deleteReview({ params: { ...params, userId: bo.id } });
    expect((await bo.api.getSkill({ params })).rating).toEqual({ average: null, count: 0 });
  });
}
