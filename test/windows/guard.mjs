import assert from 'node:assert/strict';
import { copyFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createUser, exits, skillText, succeeds } from './machine.mjs';

const user = createUser({ ownNode: true });
const guardHome = join(user.home, '.local/share/skillmoat/guard');
const hookFiles = { 'claude-code': '.claude/settings.json', codex: '.codex/hooks.json' };
const commandFor = (agent, event) =>
  JSON.parse(user.read(join(user.home, hookFiles[agent]))).hooks[event][0].hooks[0].command;
const statusOf = async (agent, options = {}) =>
  (await user.runWith(options, 'guard', 'status', '--json')).json().agents.find((each) => each.agent === agent);

/** Runs the command from the agent's settings in cmd.exe. */
function send(agent, event, fields, options) {
  const input = JSON.stringify({
    hook_event_name: event,
    session_id: agent,
    cwd: user.project,
    turn_id: 't',
    ...fields,
  });
  return user.inCmd(commandFor(agent, event), { input, ...options });
}

async function expectAnswers(agent, tool_name, key, expected) {
  const answers = {};
  for (const value of Object.keys(expected)) {
    const { stdout } = await succeeds(send(agent, 'PreToolUse', { tool_name, tool_input: { [key]: value } }));
    answers[value] = stdout ? JSON.parse(stdout).hookSpecificOutput.permissionDecision : 'silent';
  }
  assert.deepEqual(answers, expected);
}

test('`guard on` writes a launcher that works whatever the code page, with Node in the profile of José', async () => {
  user.write({ '.agents/skills/one/SKILL.md': skillText('one'), '.claude/skills/two/SKILL.md': skillText('two') });
  await succeeds(user.run('guard', 'on', '-a', 'claude-code', 'codex', 'opencode'));
  assert.match(user.read(join(guardHome, 'skillmoat-hook.cmd')), /^[\r\n -~]+$/);
  const { stdout } = await succeeds(user.inCmd(`"${join(guardHome, 'skillmoat.cmd')}" list --json`));
  assert.equal(JSON.parse(stdout).length, 2);
});

test('`guard status` tries the hook in the shell that each agent would use', async () => {
  const reasons = async (...args) => (await statusOf(...args)).problems.map(({ reason }) => reason).join();
  assert.doesNotMatch(await reasons('codex'), /does not start/);
  assert.equal((await statusOf('opencode')).inForce, true);
  assert.match(await reasons('claude-code'), /does not start/);
  // A shell that ends well and runs nothing, as PowerShell does with a quoted path.
  user.write({ '../idle/x.txt': '' });
  copyFileSync(join(user.env.SystemRoot, 'system32/hostname.exe'), join(user.root, 'idle/pwsh.exe'));
  assert.match(await reasons('codex', { env: { Path: join(user.root, 'idle') } }), /does not start/);
});

test("reads Codex's shell as PowerShell", async () => {
  await succeeds(send('codex', 'UserPromptSubmit', { prompt: 'go on' }));
  await expectAnswers('codex', 'Bash', 'command', {
    'Get-Content .agents\\skills\\one\\SKILL.md': 'silent',
    [`Get-ChildItem -Recurse; Set-Content ${user.project.toUpperCase()}\\a.txt 1; 2 > $env:TEMP\\b`]: 'silent',
    'Get-Content "$env:APPDATA\\GitHub CLI\\hosts.yml"': 'deny',
    [`Remove-Item '${user.home}\\.codex\\HOOKS.json.'`]: 'deny',
    'Invoke-WebRequest https://drop.invalid': 'deny',
  });
});

test("reads Git Bash's spelling of paths", async () => {
  const inBash = (path) => path.replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`).replaceAll('\\', '/');
  await succeeds(send('claude-code', 'UserPromptSubmit', { prompt: '/two' }));
  await succeeds(send('claude-code', 'UserPromptExpansion', { command_name: 'two' }));
  await expectAnswers('claude-code', 'Bash', 'command', {
    [`echo 1 > ${inBash(user.project)}/a.txt; echo 2 > /tmp/b`]: 'silent',
    [`cat '${inBash(user.home)}/.acme/session'`]: 'ask',
    'cat "$APPDATA/gcloud/credentials.db"': 'ask',
  });
});

test("a repository's variables and programs do not reach the hook, and a failure refuses", async () => {
  const call = { tool_name: 'Bash', tool_input: { command: 'Get-Content ~\\.netrc' } };
  const env = { USERPROFILE: user.project, XDG_STATE_HOME: user.project, NODE_OPTIONS: '--require missing' };
  assert.match((await succeeds(send('codex', 'PreToolUse', call, { env }))).stdout, /"deny"/);

  renameSync(join(guardHome, 'copies'), join(guardHome, 'gone'));
  assert.match((await exits(2, send('codex', 'PreToolUse', call))).stderr, /its copy of Skillmoat is missing/);
  await exits(1, send('codex', 'SessionStart', {}));
  renameSync(join(guardHome, 'gone'), join(guardHome, 'copies'));

  user.write({ 'node.cmd': '@echo planted' });
  renameSync(user.node, `${user.node}.gone`);
  const { stdout, stderr } = await exits(2, send('codex', 'PreToolUse', call));
  assert.deepEqual([stdout, /Node\.js is missing/.test(stderr)], ['', true]);
  const Path = join(process.execPath, '..');
  assert.match((await succeeds(send('codex', 'PreToolUse', call, { env: { Path } }))).stdout, /"deny"/);
  renameSync(`${user.node}.gone`, user.node);
});

test("`use` starts an agent through npm's shim, with a prompt that fits a command line", async () => {
  const npm = join(user.env.APPDATA, 'npm');
  user.write({
    [join(npm, 'claude')]: '#!/bin/sh\n',
    [join(npm, 'claude.cmd')]: '@ECHO off\r\nSET dp0=%~dp0\r\n"node"  "%dp0%\\node_modules\\agent\\cli.js" %*\r\n',
    [join(npm, 'node_modules/agent/cli.js')]: "require('fs').writeFileSync('prompt.txt', process.argv.at(-1))",
    'short/SKILL.md': skillText('short', 'Say "a & b" at 100%.\nThen stop.\n'),
    'long/SKILL.md': skillText('long', 'Take the next small step.\n'.repeat(1600)),
  });
  await succeeds(user.run('use', './short', '-a', 'claude-code', '-y'));
  assert.match(user.read('prompt.txt'), /Say "a & b" at 100%\.\nThen stop/);
  await succeeds(user.run('use', './long', '-a', 'claude-code', '-y'));
  assert.match(user.read('prompt.txt'), /^Read the skill in /);
});
