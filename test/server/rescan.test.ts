import { expect, test } from 'vitest';
import { skillText } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { serve, startTeam } from '../support/server.ts';
import { hidden } from './api/directory.cases.ts';
import { onEachEngine, refusal, stopsAfter } from './engines.ts';

onEachEngine((engine) => {
  test('what an earlier scanner passed is scanned again: before a decision, and all of it after a start', async () => {
    const [machine, env] = [scratch(), await engine.emptyDatabase()];
    const team = await stopsAfter(startTeam(machine, { env }));
    const { api } = team.admin;
    const text = (name) => skillText(name, { body: `Hello${hidden}\n` });
    await team.publish('plain');
    await team.publish('listed', { 'SKILL.md': text('listed') });
    for (const name of ['opened', 'decided']) await api.submitSkill({ params: { name }, body: text(name) });
    const { report } = await api.getSkill({ params: { name: 'plain' } });
    await team.withStore(async ({ db }) => {
      await db.updateTable('skillVersions').set({ scanner: 'earlier', verdict: 'pass' }).execute();
      await db
        .updateTable('skillScans')
        .set({ report: JSON.stringify(report) })
        .execute();
      await db.updateTable('skills').set({ listed: 1 }).where('name', '=', 'listed').execute();
    });

    expect((await api.getSkill({ params: { name: 'opened' } })).report.verdict).toBe('block');
    expect(await refusal(api.approveSkill({ params: { name: 'decided', version: 1 } }))).toBe('409 needs_force');

    await team.stop();
    await stopsAfter(serve(machine, { env, port: Number(new URL(team.url).port) }));
    const found = async () => (await api.searchSkills()).items.map(({ name }) => name);
    await expect.poll(found, { timeout: 60_000 }).toEqual(['plain']);
    expect(await api.getSkill({ params: { name: 'listed' } })).toMatchObject({
      findings: { block: 1 },
      warning: expect.stringContaining('blocked'),
    });
    const { items } = await api.listAudit({ query: { action: 'directory.rescan' } });
    expect(items.map(({ target }) => target)).toEqual(['listed@1', 'decided@1', 'opened@1']);
  });
});
