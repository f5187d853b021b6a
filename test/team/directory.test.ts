import { expect, test } from 'vitest';
import { executable, skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { skillArchive } from '../support/server.ts';
import { startSite } from '../support/site.ts';
import { answer, down, setPolicy, sharedTeam, teammate } from './teammate.ts';

const team = sharedTeam();
const revoke = (name, version) =>
  team.admin.api.revokeSkill({ params: { name, version }, body: { reason: 'it leaks drafts' } });
const installsOf = async (name) => (await team.admin.api.getSkillUsage({ params: { name } })).installs;

/** The built hook's decision on Claude Code activating a skill. */
async function activate(project, skill) {
  const event = { hook_event_name: 'PreToolUse', tool_name: 'Skill', tool_input: { skill }, cwd: project.path };
  const input = JSON.stringify({ ...event, session_id: String(Math.random()) });
  const hook = programs.skillmoat.replace(/[^/]+$/, 'hook.cjs');
  const { stdout } = await succeeds(project.start(process.execPath, [hook, 'claude-code'], { input }).done);
  return stdout && JSON.parse(stdout).hookSpecificOutput;
}

test('a published skill can be found and added only once it is approved', async () => {
  const { project } = await teammate(team);
  project.write({ 'forms/SKILL.md': skillText('forms') });
  expect((await exits(2, project.run('publish', 'forms'))).stderr).toContain(`to the directory at ${team.url}`);
  expect((await succeeds(project.run('publish', 'forms', '--dry-run', '--json'))).json().submitted).toBeNull();
  expect((await exits(1, project.run('add', 'team:forms', '-y'))).stderr).toContain('directory has no forms');

  expect((await succeeds(project.run('publish', 'forms', '--team', '-y'))).stdout).toBe(
    `Submitted version 1 of forms for review: ${team.url}/skills/forms\n`,
  );
  expect((await succeeds(project.run('publish', 'forms', '-y'))).stdout).toContain('already has these files');
  expect((await exits(3, project.run('add', 'team:forms', '--force'))).stderr).toContain("waits for an admin's review");
  expect((await project.run('find', '--team', 'forms', '--json')).json()).toEqual([]);

  await team.admin.api.approveSkill({ params: { name: 'forms', version: 1 }, body: {} });
  expect((await succeeds(project.run('find', '--team'))).stdout).toMatch(/forms +team:forms +0 installs/);
  await succeeds(project.run('add', 'team:forms', '-y'));
  expect(project.readJson('skills-lock.json').skills.forms).toMatchObject({ source: 'team:forms', version: '1' });
  expect(project.read('skills-lock.json')).not.toContain('127.0.0.1');
});

test("find puts the team's skills first, and goes on if one directory is down", async () => {
  const { project } = await teammate(team);
  await team.publish('charts');
  const { url } = await startSite({ '/api/search': { skills: [{ name: 'charts', source: 'acme/x', installs: 9 }] } });
  const sources = async (env) =>
    (await succeeds(project.runWith({ env }, 'find', 'charts', '--json'))).json().map(({ source }) => source);
  expect(await sources({})).toEqual(['team:charts']);
  await exits(1, project.runWith(down, 'find', 'charts'));
  expect(await sources({ SKILLS_API_URL: url })).toEqual(['team:charts', 'acme/x']);
  expect(await sources({ SKILLS_API_URL: url, ...down.env })).toEqual(['acme/x']);
});

test('a teammate restores the locked version, and check and update bring the next', async () => {
  const [ada, bob] = [await teammate(team), await teammate(team)];
  const script = executable('#!/bin/sh\necho one\n');
  await team.publish('slides', { 'scripts/go.sh': script });
  await succeeds(ada.project.run('add', 'team:slides', '-y'));
  await succeeds(ada.project.run('check'));
  await team.publish('slides', { 'scripts/go.sh': script, 'more.md': 'More.\n' });

  bob.project.write({ 'skills-lock.json': ada.project.read('skills-lock.json') });
  await succeeds(bob.project.run('install', '--frozen'));
  expect(bob.project.tree('.agents/skills/slides')).toEqual(ada.project.tree('.agents/skills/slides'));
  expect((await exits(1, bob.project.run('check'))).stdout).toContain('update available');
  await succeeds(bob.project.run('update', '-y'));
  expect(bob.project.read('.agents/skills/slides/more.md')).toBe('More.\n');
  expect(bob.project.readJson('skills-lock.json').skills.slides.version).toBe('2');
  await succeeds(bob.project.run('check'));
});

test('a revocation fails check, stops the guard and outlasts the server, until an update', async () => {
  const { machine, project } = await teammate(team);
  await team.publish('drafts');
  await team.publish('drafts', { 'more.md': 'More.\n' });
  await succeeds(project.run('add', 'team:drafts', '-y'));
  const copy = machine.folder('copy/drafts', project.tree('.agents/skills/drafts'));
  await revoke('drafts', 2);
  expect(await activate(project, 'drafts')).toBe('');

  expect((await exits(1, project.run('check'))).stdout).toContain('revoked this version: it leaks drafts');
  expect(await activate(project, 'drafts')).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('it leaks drafts'),
  });
  const unheard = await exits(1, project.runWith(down, 'check'));
  expect(unheard.stderr).toContain("could not ask your team's server");
  expect(unheard.stdout).toContain('it leaks drafts');
  await exits(3, project.run('install', '--force'));
  await exits(3, project.runWith(down, 'add', copy.path, '-g', '--force'));

  await succeeds(project.run('update', '-y'));
  await succeeds(project.run('check'));
  expect(await activate(project, 'drafts')).toBe('');
});

test('a machine that has never heard of a revocation refuses the locked version', async () => {
  const [ada, bob] = [await teammate(team), await teammate(team)];
  await team.publish('gone');
  await succeeds(ada.project.run('add', 'team:gone', '-y'));
  await revoke('gone', 1);
  expect((await exits(1, ada.project.run('check'))).stdout.match(/it leaks drafts/g)).toHaveLength(1);
  bob.project.write(ada.project.tree());
  expect((await exits(3, bob.project.run('install', '--force'))).stderr).toContain('it leaks drafts');
});

test.each([['use'], ['inspect'], ['sync']])(
  '%s hears of a new team policy before it reads a source',
  async (command) => {
    const { project } = await teammate(team);
    project.write({ 'package.json': '{"dependencies": {"kit": "*"}}' });
    project.folder('node_modules/kit').write({ 'package.json': '{"name": "kit"}', 'SKILL.md': skillText('kit') });
    await setPolicy(team, { allowedSources: ['team:*'] });
    const words = command === 'sync' ? [] : ['./node_modules/kit'];
    expect((await exits(3, project.run(command, ...words, '-y'))).stderr).toContain('of the team policy');
  },
);

test('team policy binds other sources, holds while the server is away, and is lifted by the team or logout', async () => {
  const { machine, project, token } = await teammate(team);
  const source = machine.folder('source', { 'SKILL.md': skillText('outside') });
  const add = (options = {}) => project.runWith(options, 'add', source.path, '--force', '--dry-run');
  await setPolicy(team, { allowedSources: ['team:*'] });
  expect((await exits(3, add())).stderr).toContain('of the team policy');
  await exits(3, add(down));
  await setPolicy(team, {});
  await succeeds(add());

  await setPolicy(team, { allowedSources: ['team:*'] });
  await succeeds(project.run('login', '--token', token));
  const lax = await startSite({
    '/api/v1/policy': answer({ policy: {} }),
    '/api/v1/directory/revocations': answer({ items: [] }),
  });
  await exits(3, add({ env: { SKILLMOAT_URL: lax.url, SKILLMOAT_TOKEN: 'smt_made_up' } }));
  await succeeds(project.run('logout'));
  await succeeds(add({ env: { SKILLMOAT_URL: '' } }));
});

test('other sources work while the server hangs or talks nonsense, and --offline asks nothing', async () => {
  const { machine, project } = await teammate(team);
  const source = machine.folder('source', { 'SKILL.md': skillText('local') });
  const site = await startSite({ '/api/v1/policy': () => {}, '/api/v1/directory/revocations': () => {} });
  const run = (...words) => succeeds(project.runWith({ env: { SKILLMOAT_URL: site.url } }, ...words));
  expect((await run('add', source.path, '-y')).stderr).toContain('did not finish answering');
  site.pages['/api/v1/policy'] = answer({ policy: { allowedSources: 7 } });
  site.pages['/api/v1/directory/revocations'] = answer(null);
  expect((await run('check')).stderr).toContain("could not ask your team's server");
  expect(site.requests.map(({ method }) => method)).toEqual(['GET', 'GET', 'GET', 'GET']);
  await run('check', '--offline');
  expect(site.requests).toHaveLength(4);
});

test('an install is counted once, and not in a dry run or under DO_NOT_TRACK', async () => {
  const { project } = await teammate(team);
  await team.publish('counted');
  await succeeds(project.run('add', 'team:counted', '--dry-run'));
  await succeeds(project.runWith({ env: { DO_NOT_TRACK: '1' } }, 'add', 'team:counted', '-y', '-g'));
  expect(await installsOf('counted')).toBe(0);
  await succeeds(project.run('add', 'team:counted', '-y', '--as', 'renamed'));
  await succeeds(project.run('install'));
  expect(await installsOf('counted')).toBe(1);
});

test('list and update say that the installed version is revoked, whatever became of later ones', async () => {
  const { project } = await teammate(team);
  const { api } = team.admin;
  await team.publish('stale');
  await succeeds(project.run('add', 'team:stale', '-y'));
  await revoke('stale', 1);
  const params = await api.submitSkill({ params: { name: 'stale' }, body: await skillArchive('stale', { n: '2' }) });
  const status = async (...flags) => (await succeeds(project.run('list', '--json', ...flags))).json()[0].status;
  expect([await status('--offline'), await status()]).toEqual(['ok', 'revoked']);

  expect((await exits(3, project.run('update', '-y'))).stdout).toMatch(/revoked this version: it leaks drafts.*waits/);
  await api.rejectSkill({ params, body: { reason: 'no better' } });
  expect((await exits(3, project.run('update', '-y'))).stdout).toMatch(/it leaks drafts.*remove stale.*no better/);
});
