import { spawnSync } from 'node:child_process';
import { findProgram } from '../../files/find-program.ts';
import { isInside, readText, statOf } from '../../files/read.ts';
import type { Wrapping } from '../../git/git.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';

/** What a process finds at a real path. The deepest mount decides, and of several at one path the last. */
export type Mount =
  | { path: string; as: 'read' | 'write'; from?: string }
  /** A folder is empty, and what is written there goes to `store` or is thrown away. A file or socket cannot be opened. */
  | { path: string; as: 'hidden'; store?: string }
  | { path: string; as: 'link'; target: string };

const sharedProcVariable = 'SKILLMOAT_SHARED_PROC';
const coveredProc = / \/proc\/sys ro,/;
/** Root can change the kernel's settings with no capability, and needs this one to make a sandbox within. */
const forRoot = `--ro-bind /proc/sys /proc/sys --cap-add CAP_SETFCAP --setenv ${sharedProcVariable} 1`.split(' ');

/**
 * The words to put before a command so that it sees a read-only machine with these mounts, and no process but its own.
 * The network stays as it is.
 */
export function bubblewrap({ env }: Pick<Context, 'env'>, mounts: readonly Mount[], options: string[] = []): string[] {
  return [
    findProgram(env, 'bwrap') ?? 'bwrap',
    ...'--unshare-user --unshare-pid --unshare-ipc --new-session --cap-drop ALL'.split(' '),
    ...options,
    ...'--ro-bind / / --dev /dev --proc /proc'.split(' '),
    ...(process.getuid?.() === 0 ? forRoot : []),
    ...inMountOrder(mounts).flatMap(wordsOf),
    '--',
  ];
}

/**
 * The same, for mounts that may go at any moment, as another run's worktree does. Bubblewrap fails on a path that it
 * cannot cover, so the command is started again without it. Each path can cause that once.
 */
export function bubblewrapping(context: Pick<Context, 'env'>, mounts: readonly Mount[], options?: string[]): Wrapping {
  let left = mounts;
  const stillThere = () => (left = left.filter(({ path }) => statOf(path)));
  return () => {
    // Several commands may start at once, so each is judged by the mounts that it had.
    const used = stillThere();
    return {
      words: bubblewrap(context, used, options),
      shouldRetry: (stderr) => stderr.startsWith('bwrap: ') && stillThere().length < used.length,
    };
  };
}

export interface SandboxProblem {
  reason: string;
  hint: string;
}

/** Why a whole agent cannot be enclosed here, if it cannot. */
export function enclosureProblem(context: Pick<Context, 'env'>): SandboxProblem | undefined {
  // The macOS sandbox cannot hold another, so Codex's own and `exec` would fail inside it.
  if (process.platform !== 'linux') return { reason: 'only Linux can enclose a run', hint: 'run it on Linux' };
  if (!findProgram(context.env, 'bwrap'))
    return { reason: 'bubblewrap is not installed', hint: 'install it, as with `sudo apt-get install bubblewrap`' };
  const [program, ...words] = bubblewrap(context, []);
  const trial = spawnSync(program!, [...words, '/bin/sh', '-c', ':'], { env: {}, encoding: 'utf8', timeout: 20_000 });
  if (trial.status === 0) return undefined;
  return {
    reason: `bubblewrap cannot make a sandbox here: ${oneLine(trial.stderr || String(trial.error), 200)}`,
    hint: 'allow unprivileged user namespaces',
  };
}

/** Whether this is inside root's enclosure, where `/proc` cannot be mounted afresh and a sandbox has to share it. */
export function mustShareProc({ env }: Pick<Context, 'env'>): boolean {
  return Boolean(env[sharedProcVariable]) && coveredProc.test(readText('/proc/self/mountinfo') ?? '');
}

function inMountOrder(mounts: readonly Mount[]): Mount[] {
  const byPath = new Map(mounts.filter(({ path }) => path !== '/' && statOf(path)).map((mount) => [mount.path, mount]));
  const sorted = [...byPath.values()].sort((a, b) => a.path.length - b.path.length);
  // A file that is out of sight already may be gone by the time that it is to be covered.
  const isOutOfSight = ({ path }: Mount) =>
    sorted.findLast((outer) => outer.path !== path && isInside(outer.path, path))?.as === 'hidden';
  return sorted.filter((mount) => mount.as !== 'hidden' || statOf(mount.path)?.isDirectory() || !isOutOfSight(mount));
}

function wordsOf(mount: Mount): string[] {
  const { path } = mount;
  if (mount.as === 'link') return ['--symlink', mount.target, path];
  if (mount.as === 'hidden' && mount.store) return ['--bind', mount.store, path];
  if (mount.as === 'hidden') return statOf(path)?.isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
  return [mount.as === 'read' ? '--ro-bind-try' : '--bind-try', mount.from ?? path, path];
}
