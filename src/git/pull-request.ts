import { execFile } from 'node:child_process';
import { hasCode, SkillmoatError, unless } from '../error.ts';
import type { Environment } from '../settings/context.ts';
import { git, gitReason, tryGit } from './git.ts';
import { originUrl } from './worktree.ts';

/** A checkout or worktree, and the environment that holds the user's git and `gh` credentials. */
export interface Checkout {
  cwd: string;
  env: Environment;
}

export interface PullRequestDraft {
  /** `[HOST/]OWNER/NAME`. By default, the repository that `origin` names. */
  repository?: string;
  /** A branch that is already pushed; `OWNER:BRANCH` from a fork. */
  head: string;
  base: string;
  title: string;
  body: string;
}

export interface PullRequest {
  url: string;
  number: number;
}

export type PullRequestState = 'open' | 'merged' | 'closed';

/** GitHub refuses a longer body. */
const longestBody = 65_000;

/**
 * Commits every change under exactly this message, with no hook and no trailer. Returns the commit, or `undefined` if
 * nothing changed. `forced` paths are added even where git would ignore them.
 */
export async function commitAll(
  checkout: Checkout,
  message: string,
  forced: string[] = [],
): Promise<string | undefined> {
  await git(['add', '--all'], checkout);
  if (forced.length > 0) await git(['--literal-pathspecs', 'add', '--force', '--', ...forced], checkout);
  if ((await tryGit(['diff', '--cached', '--quiet'], checkout)).code === 0) return undefined;
  const config = await missingIdentity(checkout);
  await git(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], { ...checkout, config, input: message });
  return git(['rev-parse', 'HEAD'], checkout);
}

/** Settings that name a committer, for a machine where git knows none. */
export async function missingIdentity(checkout: Checkout): Promise<string[]> {
  const known = (await tryGit(['var', 'GIT_COMMITTER_IDENT'], checkout)).code === 0;
  return known ? [] : ['user.name=Skillmoat', 'user.email=skillmoat@localhost'];
}

/** Pushes a commit, by default `HEAD`, to a branch of a remote, and nothing else. It never forces. */
export async function pushBranch(
  checkout: Checkout,
  branch: string,
  { remote = 'origin', commit = 'HEAD' } = {},
): Promise<void> {
  const words = ['push', '--quiet', '--no-follow-tags', '--', remote, `${commit}:refs/heads/${branch}`];
  const { code, stderr } = await tryGit(words, { ...checkout, timeoutMs: 300_000 });
  if (code !== 0) throw new SkillmoatError('push_failed', `${branch} could not be pushed: ${gitReason(stderr)}`);
}

/**
 * Opens a pull request through `gh`. If the branch already has an open one, that is returned, so a retry is safe.
 *
 * @example await openPullRequest({ cwd, env }, { head: 'skills/pdf', base: 'main', title: 'Add pdf', body });
 */
export async function openPullRequest(checkout: Checkout, draft: PullRequestDraft): Promise<PullRequest> {
  const { head, base, title, body } = draft;
  const origin = draft.repository ? '' : await originUrl(checkout, checkout.cwd);
  // Left to itself gh prefers a remote named upstream, but it may know what an address that we cannot read stands for.
  const repository = draft.repository ?? unless(['not_github'], () => gitHubRepository(origin));
  const words = [
    ...(repository ? [`--repo=${repository}`] : []),
    `--head=${head}`,
    `--base=${base}`,
    `--title=${title}`,
    '--body-file=-',
  ];
  const output = await gh(['pr', 'create', ...words], checkout, body.slice(0, longestBody)).catch((error: unknown) => {
    if (hasCode(error, 'gh_failed') && error.message.includes('already exists')) return error.message;
    throw error;
  });
  const [url, number] = /https?:\/\/\S+\/pull\/(\d+)/.exec(output) ?? [];
  if (!url) throw new SkillmoatError('gh_failed', `gh did not name the pull request: ${output}`);
  return { url, number: Number(number) };
}

export async function pullRequestState(checkout: Checkout, url: string): Promise<PullRequestState> {
  const state = await gh(['pr', 'view', '--json=state', '--jq=.state', '--', url], checkout);
  return state === 'MERGED' ? 'merged' : state === 'CLOSED' ? 'closed' : 'open';
}

/** @example gitHubRepository('git@github.com:acme/shop.git') // 'github.com/acme/shop' */
export function gitHubRepository(url: string): string {
  const [, scheme, host, path] =
    /^(?:(https?|ssh|git):\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+\/|:\/?|\/)([^/]+\/[^/]+?)(?:\.git)?\/?$/.exec(url) ?? [];
  if (!host || !path || !url.includes(':')) {
    throw new SkillmoatError('not_github', `${url} is not a GitHub repository, so no pull request can be opened there`);
  }
  // People with several accounts give github.com an alias in their SSH settings.
  const isAlias = !scheme?.startsWith('http') && /^[^.]+$|(^|\.)github\.com(-|$)/.test(host);
  return `${isAlias ? 'github.com' : host}/${path}`;
}

/** Runs the GitHub CLI without prompts and returns its output. */
export function gh(args: string[], { cwd, env }: Checkout, input = ''): Promise<string> {
  const plain = { GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1', GH_FORCE_TTY: undefined };
  return new Promise((resolve, reject) => {
    const child = execFile(
      'gh',
      args,
      { cwd, env: { ...env, ...plain }, timeout: 120_000 },
      (error, stdout, stderr) => {
        if (!error) resolve(stdout.trim());
        else if (hasCode(error, 'ENOENT')) reject(missingGh(error));
        else {
          const reason = stderr.trim().replace(/\s*\n\s*/g, ' ') || 'it gave no answer';
          reject(
            new SkillmoatError('gh_failed', `gh ${args.slice(0, 2).join(' ')} failed: ${reason}`, { cause: error }),
          );
        }
      },
    );
    // If gh leaves before reading its input, its exit code tells why.
    child.stdin?.on('error', () => {}).end(input);
  });
}

export function missingGh(cause?: unknown): SkillmoatError {
  return new SkillmoatError('gh_missing', 'pull requests are opened with gh, which is not on PATH', {
    hint: 'install the GitHub CLI and run `gh auth login`',
    cause,
  });
}
