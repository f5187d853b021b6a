import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { hasCode, messageOf, SkillmoatError } from '../error.ts';
import type { Environment } from '../settings/context.ts';
import type { RunFiles } from './store.ts';

/** A command to start as it stands, with no shell. */
export interface TmuxCommand {
  program: 'tmux';
  args: string[];
  cwd: string;
}

/** The run's own pane, which is the first. Whoever is attached could open others. */
export const runPane = '%0';

const answerWithinMs = 30_000;

/** Inside another tmux the usual prefix key never arrives, so a plain key detaches. */
const detachKey = [
  'bind-key',
  '-n',
  'q',
  'detach-client',
  ';',
  'set-option',
  '-g',
  'status-right',
  'q leaves it running ',
];

/** Starts a program of several words, which tmux runs with no shell, and returns its process id. */
export async function startSession(files: RunFiles, words: string[], env: Environment): Promise<number> {
  const session = ['new-session', '-d', '-s', sessionName(files), '-x', '120', '-y', '40', '-P', '-F', '#{pane_pid}'];
  try {
    const { stdout, stderr } = await tmux(files, [...detachKey, ';', ...session, '--', ...words], env);
    // tmux exits 0 if it cannot make its socket.
    if (!Number(stdout)) throw new Error(stderr);
    return Number(stdout);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) throw missingTmux();
    throw new SkillmoatError('tmux_failed', `tmux did not start: ${messageOf(error).trim().split('\n').at(-1)}`);
  }
}

export function attachTo(files: RunFiles, inControlMode: boolean): TmuxCommand {
  return tmuxCommand(files, [...(inControlMode ? ['-C'] : []), 'attach-session', '-t', `=${sessionName(files)}`]);
}

/** The process in the run's session, if it has one. */
export function sessionProcess(files: RunFiles, env: Environment): Promise<number | undefined> {
  return tmux(files, ['display-message', '-p', '-t', runPane, '#{pane_pid}'], env).then(
    ({ stdout }) => Number(stdout),
    () => undefined,
  );
}

export function missingTmux(): SkillmoatError {
  return new SkillmoatError('tmux_missing', 'runs live in tmux, which is not on PATH', {
    hint: process.platform === 'win32' ? 'runs need Linux or macOS; use WSL' : 'install tmux',
  });
}

function sessionName({ id }: RunFiles): string {
  return `skillmoat-run-${id}`;
}

/**
 * Each run has a tmux server of its own, which inherits the caller's environment: nothing of it goes through a file or
 * a command line. The socket is named relative to the run's folder, as a socket's path may have only about 100 bytes.
 */
function tmuxCommand(files: RunFiles, args: string[]): TmuxCommand {
  return { program: 'tmux', args: ['-u', '-S', 'tmux.sock', '-f', '/dev/null', ...args], cwd: files.folder };
}

function tmux(files: RunFiles, words: string[], env: Environment) {
  const { program, args, cwd } = tmuxCommand(files, words);
  return promisify(execFile)(program, args, {
    cwd,
    env: { ...env, TMUX: undefined },
    timeout: answerWithinMs,
    killSignal: 'SIGKILL',
  });
}
