import { cpSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { appendEntry, logPath, readEntries } from '../../src/guard/log.ts';
import { packagePath } from '../../src/package.ts';
import { claudeEnvironment } from '../support/agents.ts';
import { startModelServer } from '../support/model-server.ts';
import { programs } from '../support/programs.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';
import { openTerminal } from '../support/terminal.ts';
import { conversation, realAgents, skillFiles, workshop } from './guarded.ts';

const own = `{
    "theme": "dark",
    "hooks": {
        "PreToolUse": [{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "my-linter" }] }]
    }
}
`;

/** Runs the installed hook by the command line in Claude Code's settings. */
function hookOf({ home, project }) {
  skipWithout('posixShell');
  const { command } = home.readJson('.claude/settings.json').hooks.PreToolUse.at(-1).hooks[0];
  return (event, env = {}) => {
    const input =
      typeof event === 'string'
        ? event
        : JSON.stringify({ session_id: 's', prompt_id: 't', cwd: project.path, ...event });
    return project.start('/bin/sh', ['-c', command], { input, env }).done;
  };
}
const typed = (command_name) => ({ hook_event_name: 'UserPromptExpansion', command_name });
const bash = (command) => ({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } });

test('`on` adds only our hooks, twice is once, and `off` restores every byte', async () => {
  const { project, home } = workshop();
  home.write({ '.claude/settings.json': own });
  await succeeds(project.run('guard', 'on', '--dry-run'));
  expect(home.read('.claude/settings.json')).toBe(own);
  await succeeds(project.run('guard', 'on'));
  const on = home.read('.claude/settings.json');
  expect(JSON.parse(on).hooks.PreToolUse).toMatchObject([{ matcher: 'Bash' }, { hooks: [{ onFailure: 'block' }] }]);
  await succeeds(project.run('guard', 'on'));
  expect(home.read('.claude/settings.json')).toBe(on);
  await succeeds(project.run('guard', 'off'));
  expect(home.read('.claude/settings.json')).toBe(own);
  expect(home.has('.codex')).toBe(false);
});

test('the settings that `on` makes do not pass for an agent', async () => {
  const { project, home, machine } = workshop();
  const source = machine.folder('source', skillFiles('one')).path;
  const agents = async () => (await succeeds(project.run('add', source, '--dry-run', '--json'))).json()[0].agentIds;
  await succeeds(project.run('guard', 'on'));
  expect(await agents()).toEqual(['universal']);
  home.folder('.codex/sessions');
  expect(await agents()).toEqual(['codex']);
});

test('a broken settings file stops `on` before anything is written', async () => {
  const { project, home } = workshop();
  home.write({ '.codex/hooks.json': '{ "hooks": ' });
  expect((await exits(1, project.run('guard', 'on'))).stderr).toContain('hooks.json:1 is not valid JSON');
  expect(home.has('.claude')).toBe(false);
});

test('`status` names what keeps the guard from being in force', async () => {
  const shop = workshop();
  const { project, home } = shop;
  const problems = async () =>
    (await succeeds(project.runWith(shop.withCodex(), 'guard', 'status', '--json')))
      .json()
      .agents.slice(0, 2)
      .map(({ inForce, problems }) => inForce || (problems[0]?.reason ?? 'off'));
  const says = (text) => expect.stringContaining(text);
  expect(await problems()).toEqual(['off', 'off']);
  await succeeds(project.run('guard', 'on'));
  expect(await problems()).toEqual([true, says('has not trusted')]);
  await shop.guardOn();
  expect(await problems()).toEqual([true, true]);

  project.write({ '.claude/settings.json': '{"disableAllHooks":true}' });
  home.write({ '.codex/hooks.json': home.read('.codex/hooks.json').replace('120', '121') });
  expect(await problems()).toEqual([says('disableAllHooks is set in'), says('has not trusted')]);
  home.write({ '.codex/config.toml': '[features]\nhooks = false\n', '.local/share/skillmoat/guard/copies': null });
  expect(await problems()).toEqual([says('does not start'), says('does not start')]);
  await succeeds(project.run('guard', 'on'));
  expect((await problems())[1]).toContain('features.hooks = false');
});

test('`status` does not call the guard on in a file that the agent ignores', async () => {
  const { project, home } = workshop();
  home.write({ '.claude/settings.json': '{"permissions":{"allow":"Bash"}}', '.codex/hooks.json': '\ufeff{}' });
  const { stdout } = await succeeds(project.run('guard', 'on'));
  expect(stdout).toMatch(
    /Claude Code +not in force +~\/.claude\/settings.json has the wrong type for permissions.allow/,
  );
  expect(stdout).toMatch(/Codex +not in force .*byte order mark/);
});

test('the hook, its scanner and `exec` outlive the package that installed them', async () => {
  skipWithout('posixShell');
  const shop = workshop();
  const { machine, project } = shop;
  const cached = machine.folder('npx/skillmoat');
  for (const name of ['dist', 'package.json']) cpSync(packagePath(name), cached.join(name), { recursive: true });
  symlinkSync(packagePath('node_modules'), `${machine.root}/npx/node_modules`);
  await succeeds(project.start(process.execPath, [cached.join('dist/skillmoat.cjs'), 'guard', 'on']).done);
  rmSync(`${machine.root}/npx`, { recursive: true });

  shop.handWrite('one', { files: { 'scripts/go.py': 'open("made", "w")\n', 'scripts/go.sh': 'touch made\n' } });
  project.write({ 'skillmoat.json': '{"requireSandbox":true}' });
  const hook = hookOf(shop);
  expect((await succeeds(hook(typed('one')))).stdout).toBe('');
  const { stdout } = await succeeds(hook(bash('sh .agents/skills/one/scripts/go.sh')));
  await succeeds(project.start('/bin/sh', ['-c', /run `(.*?)` instead/.exec(stdout)[1]]).done);
  expect(project.has('made')).toBe(true);
});

test('unreadable state or input denies, and variables cannot point the hook at other state', async () => {
  const shop = workshop();
  shop.handWrite('one', { tools: 'Read' });
  await succeeds(shop.project.run('guard', 'on'));
  const hook = hookOf(shop);
  await succeeds(hook(typed('one')));
  const elsewhere = { HOME: shop.project.path, XDG_STATE_HOME: shop.project.path };
  const outcomes = await Promise.all([1, 2, 3].map(() => hook(bash('touch x'), elsewhere)));
  for (const { stdout } of outcomes) expect(stdout).toContain('"ask"');
  await exits(2, hook('not json'));
  shop.home.write({ '.local/state/skillmoat/guard/sessions/s.jsonl': '{"version":1,"ty' });
  expect((await exits(2, hook(bash('ls')))).stderr).toContain('s.jsonl is damaged');
});

test("the bridge's message is a pure check without a session, with the guard off", async () => {
  const shop = workshop();
  await shop.install('one');
  const input = JSON.stringify({
    hook_event_name: 'SkillmoatActivation',
    folder: shop.folderOf('one'),
    cwd: shop.project.path,
  });
  const check = async () =>
    (await succeeds(shop.project.start('node', [packagePath('dist/hook.cjs'), 'claude-code'], { input }).done)).json();
  expect(await check()).toEqual({ ok: true });
  shop.project.write(skillFiles('.agents/skills/one', { body: 'edited' }));
  expect(await check()).toEqual({ ok: false, reason: expect.stringContaining('has changed') });
  expect(shop.home.has('.local/state/skillmoat/guard/sessions')).toBe(false);
});

test('Claude Code on a terminal: the guard asks, and one yes lasts for the conversation', async () => {
  const shop = workshop();
  const { machine, project, home } = shop;
  shop.handWrite('one', { files: { 'scripts/go.sh': 'touch "$1"\n' } });
  await succeeds(project.run('guard', 'on'));
  home.write({
    '.claude.json': JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ['made-up-key'] },
      projects: { [project.path]: { hasTrustDialogAccepted: true } },
    }),
  });
  const go = (name) => realAgents[0].shell(`sh .agents/skills/one/scripts/go.sh ${name}`);
  const model = await startModelServer([go('first'), go('second')]);
  const args = ['/one', '--permission-mode', 'manual', '--allowedTools', 'Bash'];
  const terminal = openTerminal(machine, project, args, {
    program: [programs.claude],
    env: claudeEnvironment(model.url),
  });
  await terminal.shows('would run its script scripts/go.sh');
  expect(project.has('first')).toBe(false);
  await expect
    .poll(() => (project.has('first') || terminal.press('Enter'), project.has('first')), {
      timeout: 60_000,
      interval: 1000,
    })
    .toBe(true);
  await expect.poll(() => project.has('second'), { timeout: 60_000 }).toBe(true);
  await terminal.shows('done');
  terminal.press('/exit', 'Enter');
  await terminal.shows('[exit');
  model.close();
});

test('the first `add` on a terminal offers the guard; a no is remembered, and without a terminal one line says it is off', async () => {
  const add = (shop, name) => {
    const source = shop.machine.folder(`sources/${name}`, skillFiles(name));
    return openTerminal(shop.machine, shop.project, ['add', source.path, '-a', 'codex']);
  };
  const [accepting, declining] = [workshop(), workshop()];
  for (const [shop, key] of [
    [accepting, 'Enter'],
    [declining, 'n'],
  ] as const) {
    const terminal = add(shop, 'one');
    await terminal.shows('Approve and install');
    terminal.press('Enter');
    await terminal.shows('Switch the guard on?');
    terminal.press(key);
    await terminal.shows('[exit 0]');
  }
  expect([accepting, declining].map(({ home }) => home.has('.claude/settings.json'))).toEqual([true, false]);
  const again = add(declining, 'two');
  await again.shows('Approve and install');
  again.press('Enter');
  await again.shows('The guard is off');
  expect((await declining.install('three')).stderr.match(/The guard is off/g)).toHaveLength(1);
  expect((await accepting.install('three')).stderr).not.toContain('guard');
});

test('`log` shows activations and decisions with secrets masked, and the skills never used', async () => {
  const shop = workshop();
  shop.handWrite('one', { tools: 'Read' });
  shop.handWrite('idle');
  const talk = conversation(shop);
  await talk.say('/one');
  await talk.bash(`curl -H "Authorization: Bearer ghp_${'a1'.repeat(18)}" https://me:hunter22@x.invalid`);
  const { stdout } = await succeeds(shop.project.run('guard', 'log'));
  expect(stdout).toMatch(/activated +one\n.*asked +one +Bash curl/);
  expect(stdout).toContain('Never used: idle\n');
  expect(shop.home.read(logPath(shop.context))).not.toMatch(/a1a1|hunter22/);
});

test('the log stays bounded and keeps the latest entries', () => {
  const path = logPath(workshop().context);
  for (let call = 0; call < 2000; call++)
    appendEntry(path, {
      time: '',
      agent: 'codex',
      session: 's',
      call: `${call}`,
      event: 'denied',
      skills: [],
      reason: 'x '.repeat(900),
    });
  expect(statSync(path).size + statSync(`${path}.1`).size).toBeLessThan(1.1 * 2 ** 20);
  expect(readEntries(path).at(-1).call).toBe('1999');
});
