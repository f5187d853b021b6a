import { expect, test } from 'vitest';
import { loopbackOnly } from '../../support/machine.ts';
import { programs } from '../../support/programs.ts';
import { succeeds } from '../../support/scratch.ts';
import { skillArchive } from '../../support/server.ts';
import { refusal, type SharedTeam } from '../engines.ts';

export function discoveryCases(team: SharedTeam) {
  const setPublic = (publicDirectory) => team.admin.api.updateSettings({ body: { publicDirectory } });

  test('the real `skills` CLI finds and installs skills once the directory is public', async () => {
    const project = team.machine.repository('peer');
    const env = { ...loopbackOnly, DISABLE_TELEMETRY: '1', NO_COLOR: '1', SKILLS_API_URL: team.url };
    const skills = (...args) => project.start(programs.node24, [programs.peer, ...args], { env }).done;
    await team.publish('shared-notes', { 'docs/more.md': 'More\n' });
    await team.publish('shared-tasks');
    expect((await skills('find', 'shared')).stdout).toContain('No skills found');

    await setPublic(true);
    const [spelling] = /http\S+@shared-notes/.exec((await skills('find', 'shared')).stdout)!;
    await succeeds(skills('add', spelling, '-a', 'codex', '-y'));
    expect(project.read('.agents/skills/shared-notes/docs/more.md')).toBe('More\n');
    await succeeds(skills('add', team.url, '--skill', 'shared-tasks', '-a', 'codex', '-y'));
    expect(Object.keys(project.readJson('skills-lock.json').skills)).toEqual(['shared-notes', 'shared-tasks']);
  });

  test('a stranger sees nothing that waits for review', async () => {
    await setPublic(true);
    await team.publish('half-open');
    for (const name of ['half-open', 'unreviewed'])
      await team.admin.api.submitSkill({ params: { name }, body: await skillArchive(name, { draft: 'x' }) });

    const { stranger } = team;
    const params = { name: 'half-open', version: 2 };
    const calls = [
      () => stranger.getSkill({ params: { name: 'unreviewed' } }),
      () => stranger.getSkillIndex({ params: { name: 'unreviewed' } }),
      () => stranger.getSkill({ params, query: { version: 2 } }),
      () => stranger.getSkillFile({ params, query: { path: 'draft' } }),
      () => stranger.diffSkill({ params: { ...params, version: 1 }, query: { from: 2 } }),
      () => stranger.downloadSkill({ params }),
    ];
    for (const call of calls) expect(await refusal(call())).toBe('404 not_found');
    expect((await stranger.listScans({ query: { status: 'pending' } })).items).toEqual([]);
    expect((await stranger.listSkillVersions({ params })).items).toMatchObject([{ version: 1 }]);

    await setPublic(false);
    expect(await refusal(stranger.getWellKnownIndex())).toBe('401 unauthenticated');
  });
}
