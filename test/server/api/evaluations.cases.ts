import { expect, test } from 'vitest';
import { refusal, type SharedTeam } from '../engines.ts';
import { summary } from './evaluation-summary.ts';

export function evaluationCases(team: SharedTeam) {
  test("an evaluation belongs to a digest, replaces its sender's earlier one, and goes with a purge", async () => {
    const [{ api }, member] = [team.admin, await team.member()];
    for (const n of ['a', 'b', 'a']) await team.publish('measured', { n });
    const at = (version) => ({ name: 'measured', version });
    const { digest } = await api.getSkill({ params: { name: 'measured' } });
    const attach = (version, model, repeat) => {
      const evaluation = { agent: 'codex', model, against: null, repeat, ranAt: '2026-01-02T03:04:05.000Z', summary };
      return member.api.attachEvaluation({ params: at(version), body: { digest, evaluation } });
    };
    const listed = async (version) => (await api.listEvaluations({ params: at(version) })).items;

    for (const [model, repeat] of [
      ['small', 1],
      [null, 2],
      ['small', 3],
    ])
      await attach(1, model, repeat);
    expect(await refusal(attach(2, 'small', 1))).toBe('409 wrong_digest');
    expect((await listed(3)).map(({ repeat }) => repeat).sort()).toEqual([2, 3]);
    expect((await listed(1))[0]).toMatchObject({ ranBy: { id: (await member.api.getMe()).id }, summary });
    expect(await listed(2)).toEqual([]);
    await api.purgeSkill({ params: at(1), body: { reason: 'Private' } });
    expect(await listed(3)).toEqual([]);
    expect(await refusal(attach(1, 'small', 1))).toBe('410 purged');
  });
}
