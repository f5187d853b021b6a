import { copyFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { windowsHookCommand } from '../../src/agents/hook-command.ts';
import { workshop } from '../guard/guarded.ts';
import { runClaude } from '../support/agents.ts';
import { exits, succeeds } from '../support/scratch.ts';

// The command that Windows gets, in the real PowerShell and bash of this machine. It starts this machine's launcher.

const shells = { pwsh: ['-NoProfile', '-NonInteractive', '-Command'], bash: ['-c'] };
const env = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };

async function withLaunchers(...users) {
  const shop = workshop();
  await succeeds(shop.project.run('guard', 'on', '-a', 'codex'));
  const launchers = users.map((user) => shop.machine.folder(`Users/${user}`).join('skillmoat-hook.cmd'));
  for (const path of launchers) copyFileSync(shop.home.join('.local/share/skillmoat/guard/skillmoat-hook'), path);
  return { ...shop, launchers };
}

it.each(Object.keys(shells))('%s passes on the event, the answer and a refusal', async (shell) => {
  const { project, launchers } = await withLaunchers('ann', "José O'Neil (work)");
  const run = (launcher, input) =>
    project.start(shell, [...shells[shell], windowsHookCommand(launcher, 'codex', 'gate')], { input, env }).done;
  const call = (command) =>
    JSON.stringify({
      hook_event_name: 'PreToolUse',
      session_id: 's',
      cwd: project.path,
      tool_name: 'Bash',
      tool_input: { command },
    });
  for (const launcher of launchers) {
    const { hookSpecificOutput } = (await succeeds(run(launcher, call('skillmoat add x --grant=é')))).json();
    expect(hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('é'),
    });
  }
  expect((await succeeds(run(launchers[1], call('git status')))).stdout).toBe('');
  expect((await exits(2, run(launchers[1], 'no event'))).stderr).toContain('so it refuses');

  // Only Claude Code uses Git Bash, and it refuses on any failure.
  const { stderr } = await exits(shell === 'pwsh' ? 2 : 127, run(`${launchers[1]}.gone`, call('git status')));
  expect(stderr).toContain(shell === 'pwsh' ? 'its launcher is missing' : 'No such file');
});

it('gives the same answer when the event is piped to it, or a check of the exit code follows', async () => {
  const { project, launchers } = await withLaunchers('José María');
  const command = windowsHookCommand(launchers[0], 'codex', 'gate');
  const input = JSON.stringify({ hook_event_name: 'SkillmoatActivation' });
  for (const line of [`$input | & ${command}`, `${command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`])
    expect((await succeeds(project.start('pwsh', [...shells.pwsh, line], { input, env }).done)).json()).toHaveProperty(
      'ok',
    );
});

it('holds the real Claude Code when it runs its hooks in PowerShell', async () => {
  const { project, home, launchers } = await withLaunchers('José María');
  const hook = {
    type: 'command',
    shell: 'powershell',
    command: windowsHookCommand(launchers[0], 'claude-code', 'gate'),
  };
  home.write({ '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse: [{ hooks: [hook] }] } }) });
  const steps = ['touch allowed', 'touch refused skills-lock.json'].map((command) => ({
    tool: 'Bash',
    input: { command },
  }));
  await runClaude(project, 'go', { steps, env, args: ['--allowedTools', 'Bash'] });
  expect([project.has('allowed'), project.has('refused')]).toEqual([true, false]);
});
