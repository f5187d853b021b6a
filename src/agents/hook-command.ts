import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { findProgram, variableIn } from '../files/find-program.ts';
import type { Context, Environment } from '../settings/context.ts';
import { oneLine } from '../text/printable.ts';
import { mappingOf, parseJson } from '../text/record.ts';
import { shellWord } from '../text/wording.ts';
import type { WindowsShell } from './adapter.ts';
import { cannotStart } from './setup.ts';

/** A `gate` can stop something, so it fails closed. An `after` hook matters only while a question is open. */
export type HookRole = 'gate' | 'note' | 'after';

/** The line that an agent's settings hold to start the launcher. Every failure of a `gate` ends in exit code 2. */
export function hookCommand(launcher: string, agent: string, role: HookRole, managed = false): string {
  if (process.platform === 'win32') return windowsHookCommand(launcher, agent, role, managed);
  const command = `${shellWord(launcher)} ${agent}`;
  if (role !== 'gate') return role === 'after' ? `${command} after` : command;
  // Settings can be synced to a machine that has none of our files, so only the command itself can say what to do.
  return `test -x ${shellWord(launcher)} || echo ${shellWord(cannotStart('its launcher', managed))} >&2; ${command} || exit 2`;
}

const pathRoot = /^(?:[a-z]:)?\/+/i;
const plainPath = /^[\w./:-]+$/;

/**
 * One line for PowerShell, cmd.exe and Git Bash, since an agent picks among them each time that it starts.
 *
 * PowerShell takes a line that opens with a quote for a string, so the quotes begin after the root. It also turns every
 * exit code into 0 or 1 unless told otherwise, and runs the `trap` if the launcher is gone. Bash exits before the trap,
 * and cmd.exe passes all of it to the launcher, which ignores it.
 */
export function windowsHookCommand(launcher: string, agent: string, role: HookRole, managed = false): string {
  const path = launcher.replaceAll('\\', '/');
  const root = pathRoot.exec(path)?.[0] ?? '';
  const program = plainPath.test(path) ? path : `${root}"${path.slice(root.length)}"`;
  const command = `${program} ${agent} ${role} ; exit $LASTEXITCODE`;
  const remedy = cannotStart('its launcher', managed).replaceAll('"', '');
  return role === 'gate' ? `${command} ; trap { Write-Error '${remedy}' ; exit 2 }` : command;
}

const trialTimeoutMs = 120_000;
/** Node prints the failing source before this. */
const errorLine = /^\w*Error: .*/m;

/**
 * Why a hook's command gives no answer, if it does not. It is run as an agent would run it: on Windows in the first of
 * the agent's `shells` that is installed. Exit code 0 proves nothing, since a shell may only have printed the line.
 */
export function hookFault({ cwd, env }: Context, command: string, shells: readonly WindowsShell[]): string | undefined {
  const start = process.platform === 'win32' ? windowsStart(env, command, shells) : ['/bin/sh', '-c', command];
  if (!start) return `it needs ${shells.map((shell) => windowsShells[shell].name).join(' or ')}`;
  const [program, ...args] = start;
  const { stdout, stderr, error } = spawnSync(program!, args, {
    cwd,
    env,
    input: JSON.stringify({ hook_event_name: 'SkillmoatActivation' }),
    encoding: 'utf8',
    timeout: trialTimeoutMs,
    windowsHide: true,
    windowsVerbatimArguments: args[0] === '/d',
  });
  if ('ok' in mappingOf(parseJson(stdout ?? ''))) return undefined;
  return oneLine(errorLine.exec(stderr ?? '')?.[0] || stderr || error?.message || 'it gave no answer', 300);
}

function windowsStart(env: Environment, command: string, shells: readonly WindowsShell[]): string[] | undefined {
  for (const { places, args } of shells.map((shell) => windowsShells[shell])) {
    const [program] = places(env).flatMap((place) => (place && findProgram(env, place)) || []);
    if (program) return [program, ...args(command)];
  }
  return undefined;
}

interface ShellProgram {
  name: string;
  places: (env: Environment) => (string | undefined)[];
  args: (command: string) => string[];
}

const windowsShells: Record<WindowsShell, ShellProgram> = {
  powershell: {
    name: 'PowerShell',
    places: () => ['pwsh', 'powershell'],
    args: (command) => ['-NoProfile', '-NonInteractive', '-Command', command],
  },
  cmd: {
    name: 'cmd.exe',
    places: (env) => [variableIn(env, 'ComSpec'), 'cmd'],
    args: (command) => ['/d', '/s', '/c', `"${command}"`],
  },
  'git-bash': {
    name: 'Git Bash',
    // The `bash` on PATH is usually WSL's.
    places(env) {
      const git = findProgram(env, 'git');
      const beside = git ? ['../bin', '../../bin'].map((folder) => join(dirname(git), folder, 'bash.exe')) : [];
      return [env.CLAUDE_CODE_GIT_BASH_PATH, ...beside];
    },
    args: (command) => ['-c', command],
  },
};
