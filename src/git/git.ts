import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { devNull } from 'node:os';
import { hasCode, SkillmoatError } from '../error.ts';
import { findProgram } from '../files/find-program.ts';
import type { Environment } from '../settings/context.ts';

/** Ample for a command that only reads or merges a few local files, even on a slow disk. */
export const localTimeoutMs = 60_000;

export interface GitOptions {
  cwd?: string;
  env: Environment;
  /** Variables to set for this call, such as `GIT_INDEX_FILE`. The caller's own repository variables never pass. */
  set?: Environment;
  /** Settings for this call, as `key=value`. */
  config?: string[];
  input?: string | Uint8Array;
  /** Ten minutes by default. */
  timeoutMs?: number;
  wrapper?: Wrapping;
}

/** A command to start a program through, such as a sandbox. It is asked anew for each start. */
export type Wrapping = () => {
  words: string[];
  /** Whether the error output of a failure says that the program never started, and is to be started once more. */
  shouldRetry(stderr: string): boolean;
};

/** Even local work waits on others: filters, lazy fetches, a network disk. */
const defaultTimeoutMs = 600_000;

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

/**
 * Runs git and returns its output without the last line end. The user's credentials and settings apply; hooks never
 * run and git never prompts. Put `--` or `--end-of-options` before any word that came from outside.
 *
 * @example await git(['rev-parse', 'HEAD'], { cwd, env });
 */
export async function git(args: string[], options: GitOptions): Promise<string> {
  const { code, stdout, stderr } = await tryGit(args, options);
  if (code !== 0)
    throw new SkillmoatError(
      'git_failed',
      `git ${args.find((arg) => !arg.startsWith('-'))} failed: ${gitReason(stderr)}`,
    );
  return stdout.toString().replace(/\n$/, '');
}

/** Like `git`, but a failure is a result. */
export async function tryGit(args: string[], options: GitOptions): Promise<GitResult> {
  const start = options.wrapper?.();
  const result = await runGit(args, { ...options, wrapper: start && (() => start) });
  return result.code !== 0 && start?.shouldRetry(result.stderr) ? tryGit(args, options) : result;
}

function runGit(args: string[], options: GitOptions): Promise<GitResult> {
  const { timeoutMs = defaultTimeoutMs } = options;
  const child = startGit(args, options);
  const stdout: Buffer[] = [];
  let stderr = '';
  child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
  child.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-65_536)));
  child.stdin.end(options.input);
  return new Promise((resolve, reject) => {
    const giveUp = () => {
      child.kill();
      // Git's own children may keep the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
      reject(new SkillmoatError('timed_out', `git did not finish in ${timeoutMs / 1000} seconds`));
    };
    const timer = setTimeout(giveUp, timeoutMs).unref();
    child.on('error', (error) => reject(startError(error)));
    child.on('close', (code) => {
      clearTimeout(timer);
      resolve({ code: code ?? 1, stdout: Buffer.concat(stdout), stderr });
    });
  });
}

/** Set when a git hook or alias calls us. They would point git at the wrong repository. */
const repositoryVariables =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|NAMESPACE|SHALLOW_FILE|PREFIX|QUARANTINE_PATH)$/;

/** Starts git, for callers that stream. */
export function startGit(
  args: string[],
  { cwd, env, set, config = [], wrapper }: GitOptions,
): ChildProcessWithoutNullStreams {
  const settings = [
    `core.hooksPath=${devNull}`,
    'core.fsmonitor=false',
    'protocol.ext.allow=never',
    'submodule.recurse=false',
    ...config,
  ];
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => !repositoryVariables.test(name)));
  const [program, ...words] = [
    ...(wrapper?.().words ?? []),
    gitProgram(env),
    ...settings.flatMap((setting) => ['-c', setting]),
    ...args,
  ];
  const child = spawn(program!, words, {
    cwd,
    env: { ...inherited, GIT_TERMINAL_PROMPT: '0', GIT_LFS_SKIP_SMUDGE: '1', LANGUAGE: 'en', ...set },
    windowsHide: true,
  });
  // If git leaves before reading its input, its exit code tells why.
  child.stdin.on('error', () => {});
  return child;
}

/** Windows looks in the working folder before PATH, and a cloned repository may hold a git.exe. */
function gitProgram(env: Environment): string {
  if (process.platform !== 'win32') return 'git';
  const found = findProgram(env, 'git.exe');
  if (found) return found;
  throw gitMissing();
}

function gitMissing(cause?: Error): SkillmoatError {
  return new SkillmoatError('git_missing', 'git could not be started', {
    hint: 'install git and put it on PATH',
    cause,
  });
}

export function startError(error: Error): Error {
  return hasCode(error, 'ENOENT') ? gitMissing(error) : error;
}

/** The part of git's error output that says what went wrong. */
export function gitReason(stderr: string): string {
  // A server ends its last message with a NUL.
  const lines = stderr.split(/[\n\0]/).map((line) => line.replace(/^(fatal|error|remote): /, '').trim());
  return (
    lines
      .filter((line) => line && !/^(warning|hint):|^Please make sure|^and the repository/.test(line))
      .slice(0, 3)
      .join('; ') || 'no reason given'
  );
}
