import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { exclusively } from '../files/exclusively.ts';
import { keyOf } from '../files/hash.ts';
import { removeTree } from '../files/remove-tree.ts';
import type { Context, Environment } from '../settings/context.ts';
import { git, gitReason, tryGit } from './git.ts';

/** A checkout or worktree, and the environment that holds the user's git and `gh` credentials. */
export interface Checkout {
  cwd: string;
  env: Environment;
}

/** A second checkout of a repository, on a branch of its own. */
export interface Worktree {
  /** The checkout that it was made from. */
  repository: string;
  path: string;
  branch: string;
}

/** The top folder of the checkout that holds the working folder. */
export async function repositoryRoot({ cwd, env }: Checkout): Promise<string> {
  const { code, stdout, stderr } = await tryGit(['rev-parse', '--show-toplevel'], { cwd, env });
  if (code === 0) return stdout.toString().replace(/\n$/, '');
  throw new SkillmoatError('no_repository', `${cwd}: ${gitReason(stderr)}`, { hint: 'run this in a git checkout' });
}

/** @example worktreePath('/code/shop', 'run-k3x9') // '/code/.wt-shop-run-k3x9' */
export function worktreePath(repository: string, label: string): string {
  return join(dirname(repository), `.wt-${basename(repository)}-${label}`);
}

/** The branch that `origin/HEAD` names. The remote is asked if this clone does not know. */
export async function defaultBase({ env, offline }: Context, repository: string): Promise<string> {
  const options = { cwd: repository, env, timeoutMs: 60_000 };
  const known = await tryGit(['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD'], options);
  if (known.code === 0) return known.stdout.toString().trim().replace('refs/remotes/origin/', '');
  await originUrl({ env }, repository);
  const listing = offline ? '' : await git(['ls-remote', '--symref', 'origin', 'HEAD'], options);
  const branch = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listing)?.[1];
  if (branch) return branch;
  throw new SkillmoatError('no_base', 'the default branch of origin is not known', {
    hint: 'push a branch to origin, and name it with --base',
  });
}

/** The address of `origin` as it was written, before any `insteadOf`. Of several, git fetches from the first. */
export async function originUrl({ env }: Pick<Context, 'env'>, repository: string): Promise<string> {
  const { code, stdout } = await tryGit(['config', '--get-all', 'remote.origin.url'], { cwd: repository, env });
  if (code === 0) return stdout.toString().split('\n')[0]!;
  throw new SkillmoatError('no_origin', `${repository} has no remote named origin`, {
    hint: 'add one with `git remote add origin URL` and push to it',
  });
}

/** Brings `origin/<base>` up to date, unless the context is offline, and returns its commit. */
export async function fetchBase(context: Context, repository: string, base: string): Promise<string> {
  const options = { cwd: repository, env: context.env, timeoutMs: 300_000 };
  const ref = `refs/remotes/origin/${base}`;
  if (/[\s*:?[\\^~]|\.\.|@\{/.test(base)) throw new SkillmoatError('no_base', `"${base}" is not a branch name`);
  if (!context.offline) {
    const quietly = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-auto-gc'];
    const { code, stderr } = await inTurn(context, repository, () =>
      tryGit(['fetch', ...quietly, 'origin', `+refs/heads/${base}:${ref}`], options),
    );
    if (code !== 0) {
      await originUrl(context, repository);
      throw new SkillmoatError('fetch_failed', `origin/${base} could not be fetched: ${gitReason(stderr)}`, {
        hint: base.startsWith('origin/') ? 'name the branch without `origin/`' : undefined,
      });
    }
  }
  const { code, stdout } = await tryGit(['rev-parse', '--verify', '--quiet', `${ref}^{commit}`], options);
  if (code !== 0) throw new SkillmoatError('no_base', `there is no branch origin/${base}`);
  return stdout.toString().trim();
}

/**
 * Checks a commit out on a new branch. The repository's own checkout, index and settings are not touched.
 *
 * @example await addWorktree(context, { repository, path, branch: 'skills/pdf' }, await fetchBase(context, repository, 'main'));
 */
export async function addWorktree(context: Context, worktree: Worktree, commit: string): Promise<void> {
  const { repository, path, branch } = worktree;
  // Large files are wanted here, unlike in the cache.
  const set = { GIT_LFS_SKIP_SMUDGE: context.env.GIT_LFS_SKIP_SMUDGE };
  await inTurn(context, repository, () =>
    git(['worktree', 'add', '--quiet', '--no-track', '-b', branch, '--', path, commit], {
      cwd: repository,
      env: context.env,
      set,
    }),
  );
}

/** Deletes a worktree, with whatever is in it, and its branch. Either may be half made or already gone. */
export async function removeWorktree(context: Context, { repository, path, branch }: Worktree): Promise<void> {
  const options = { cwd: repository, env: context.env };
  await removeTree(path);
  if (!existsSync(repository)) return;
  await inTurn(context, repository, async () => {
    // Not `prune`, which would also forget the user's own worktrees on a disk that is unplugged.
    await tryGit(['worktree', 'remove', '--force', '--force', '--', path], options);
    await git(['update-ref', '-d', `refs/heads/${branch}`], options);
  });
}

/** Git fails rather than waits when two processes update one ref or the list of worktrees. */
function inTurn<T>(context: Context, repository: string, action: () => Promise<T>): Promise<T> {
  return exclusively(join(context.folders.state, 'repositories', keyOf(repository)), action);
}
