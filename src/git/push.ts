import { SkillmoatError } from '../error.ts';
import { git, gitReason, tryGit } from './git.ts';
import type { Checkout } from './worktree.ts';

interface PushOptions {
  remote?: string;
  commit?: string;
  /** The commit to overwrite, if the branch is still at it. Without one, nothing is ever overwritten. */
  replacing?: string;
}

/** Pushes a commit, by default `HEAD`, to a branch of a remote, and nothing else. */
export async function pushBranch(
  checkout: Checkout,
  branch: string,
  { remote = 'origin', commit = 'HEAD', replacing }: PushOptions = {},
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const lease = replacing ? [`--force-with-lease=${ref}:${replacing}`] : [];
  const words = ['push', '--quiet', '--no-follow-tags', ...lease, '--', remote, `${commit}:${ref}`];
  const { code, stderr } = await tryGit(words, { ...checkout, timeoutMs: 300_000 });
  if (code !== 0) throw new SkillmoatError('push_failed', `${branch} could not be pushed: ${gitReason(stderr)}`);
}

/** The commit of a remote's branch, if it has that branch. */
export async function remoteTip(checkout: Checkout, remote: string, branch: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const listing = await git(['ls-remote', '--', remote, ref], { ...checkout, timeoutMs: 60_000 });
  // Git also lists the refs whose names merely end that way.
  return listing
    .split('\n')
    .find((line) => line.endsWith(`\t${ref}`))
    ?.split('\t')[0];
}

/** Where a push to `origin` goes, which need not be where a fetch comes from. */
export function pushUrl(checkout: Checkout): Promise<string> {
  return git(['remote', 'get-url', '--push', 'origin'], checkout);
}
