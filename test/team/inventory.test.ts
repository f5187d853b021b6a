import { mkdirSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withoutSecretParts } from '../../src/team/inventory/reported-skill.ts';
import { eventually } from '../server/control/workshop.ts';
import { skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { sharedTeam } from './teammate.ts';

const team = sharedTeam();
const state = '.local/state/skillmoat';
const notice = 'your team keeps an inventory';

test('a machine is told once, reports by itself after a command or an agent, and sends nothing private', async () => {
  const machine = scratch();
  const { home, project } = machine;
  const { token, api } = await team.member();
  const installs = async () => (await api.listInstalls()).items.map(({ name, project: where }) => `${where} ${name}`);
  const isIdle = () => eventually(() => readdirSync(home.join(state, 'inventory/claims'))).toEqual([]);
  home.write({
    '.claude/settings.json': '{}',
    '.claude/skills/notes/SKILL.md':
      '---\nname: notes\ndescription: CANARY notes.\nallowed-tools: Read, Bash(echo CANARY:*)\n---\nCANARY\n',
  });
  const source = machine.github('acme/skills', { 'pdf/SKILL.md': skillText('pdf') });

  expect((await succeeds(project.run('login', team.url, '--token', token))).stderr).not.toContain(notice);
  expect((await exits(1, project.run('inventory', 'send'))).stderr).toContain('keeps no inventory');
  await team.admin.api.setInventorySettings({ body: { enabled: true } });
  expect((await succeeds(project.run('add', 'acme/skills', '-y'))).stderr).toContain(notice);
  await eventually(installs).toEqual(['null notes', 'project pdf']);
  expect((await succeeds(project.run('list'))).stderr).not.toContain(notice);
  await isIdle();

  // From here on only an agent is used, in a project whose lock another tool wrote.
  const address = 'https://ada:CANARY@git.invalid/x.git?k=CANARY';
  const other = machine.repository('other', {
    'skills-lock.json': JSON.stringify({
      version: 1,
      skills: { old: { source: address, sourceUrl: address, sourceType: 'git' } },
    }),
    '.claude/skills/old/SKILL.md': skillText('old'),
  });
  const hook = (event) =>
    succeeds(
      other.start(process.execPath, [programs.skillmoat.replace('skillmoat.cjs', 'hook.cjs'), 'claude-code'], {
        input: JSON.stringify({ session_id: 's', prompt_id: 'p', cwd: other.path, ...event }),
        env: { SKILLMOAT_URL: 'http://127.0.0.1:9' },
      }).done,
    );
  await hook({ hook_event_name: 'PreToolUse', tool_name: 'Skill', tool_input: { skill: 'old' } });
  await hook({
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_use_id: 't',
    tool_input: { command: 'npm publish --tag CANARY' },
  });
  await hook({ hook_event_name: 'Stop' });
  await eventually(installs).toEqual(['null notes', 'other old', 'project pdf']);
  await isIdle();
  const [reported] = (await api.listMachines()).items;
  expect(reported).toMatchObject({ unguarded: true, stops: [{ class: 'irreversible', asked: 1, denied: 0 }] });
  expect((await api.listInventorySkills({ query: { unusedDays: 7 } })).items.map(({ name }) => name)).toEqual([
    'notes',
    'pdf',
  ]);

  rmSync(home.join('.claude/skills/notes'), { recursive: true });
  utimesSync(home.join(state, 'inventory/tried'), 0, 0);
  const stored = await team.withStore(({ db }) => db.selectFrom('skillVariants').selectAll().execute());
  await hook({ hook_event_name: 'SessionStart', source: 'startup' });
  await eventually(installs).toEqual(['other old', 'project pdf']);
  await isIdle();

  const shown = await succeeds(project.run('inventory', '--json'));
  expect(shown.stdout + JSON.stringify(stored)).not.toMatch(new RegExp(`CANARY|${machine.root}`));
  expect(shown.json()).toEqual((await succeeds(project.run('inventory', 'send', '--json'))).json());
  expect((await succeeds(project.run('inventory'))).stdout).toContain(source.git('rev-parse', 'HEAD').slice(0, 12));
  expect((await succeeds(project.run('login', team.url, '--token', token))).stderr).toContain(notice);
  await succeeds(project.run('logout'));
});

test.each([
  ['https://token@git.invalid/a/b.git', 'https://git.invalid/a/b.git'],
  ['https://ada:p@ss@git.invalid/a#key', 'https://git.invalid/a'],
  ['https://ada:pa/ss@git.invalid/a', 'https://git.invalid/a'],
  ['ada:pass@git.invalid/a?sig=1', 'git.invalid/a'],
  ['git@git.invalid:a/b.git', 'git@git.invalid:a/b.git'],
  ['npm:@acme/skills', 'npm:@acme/skills'],
  ['@acme/skills', '@acme/skills'],
  ['https://site.invalid:8443/@acme/skills', 'https://site.invalid:8443/@acme/skills'],
])('the source %s is reported as %s', (address, sent) => expect(withoutSecretParts(address)).toBe(sent));

test('old runs and backups go only when asked, and never a run that is still needed', async () => {
  const { home, project } = scratch();
  const runOf = (id, more = {}) => ({
    [`${state}/runs/${id}/record.json`]: JSON.stringify({
      version: 1,
      id,
      status: 'succeeded',
      createdAt: '2020-01-01T00:00:00Z',
      ...more,
    }),
  });
  const [oldBackup, newBackup] = ['2020-01-01', new Date().toISOString().slice(0, 10)].map(
    (day) => `${state}/backups/${day}T00-00-00-000Z-1`,
  );
  home.write({
    ...runOf('old-run-1'),
    ...runOf('new-run-1', { finishedAt: new Date().toISOString() }),
    ...runOf('open-run-1', { worktree: project.path }),
    ...runOf('owed-run-1'),
    [`${state}/runs/owed-run-1/unreported`]: '',
  });
  for (const folder of [oldBackup, newBackup, `${state}/backups/mine`])
    mkdirSync(home.join(folder), { recursive: true });
  project.write({ 'source/SKILL.md': skillText('pdf') });

  await exits(2, project.run('prune'));
  await succeeds(project.run('add', './source', '-y', '-a', 'codex'));
  const planned = (
    await succeeds(project.run('prune', '--runs', '30', '--backups', '30', '--dry-run', '--json'))
  ).json();
  expect(planned).toMatchObject({ runs: ['old-run-1'], backups: [home.join(oldBackup)], kept: { length: 2 } });

  home.write({
    '.config/skillmoat/settings.json': '\ufeff{ // days\r\n"retention": { "runDays": 30, "backupDays": 30 } }',
  });
  await succeeds(project.run('remove', 'pdf', '-y'));
  expect([oldBackup, newBackup, `${state}/backups/mine`].map(home.has)).toEqual([false, true, true]);
  await succeeds(project.run('prune'));
  expect(readdirSync(home.join(state, 'runs'))).toEqual(['new-run-1', 'open-run-1', 'owed-run-1']);
});

test('an agent that `guard on` has only prepared is not reported', async () => {
  const { home } = scratch();
  home.write({ '.claude/settings.json': '{}' });
  await succeeds(home.run('guard', 'on'));
  expect((await succeeds(home.run('inventory', '--json'))).json().agents).toEqual([{ id: 'claude-code', guard: 'on' }]);
});
