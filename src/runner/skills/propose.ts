import { hasCode, SkillmoatError, unless } from '../../error.ts';
import { git, gitReason, tryGit } from '../../git/git.ts';
import { gh, gitHubRepository, openPullRequest, type Checkout, type PullRequest } from '../../git/pull-request.ts';
import { originUrl } from '../../git/worktree.ts';
import { titlePrefix, type Proposal } from './proposal-text.ts';

interface Commit extends Proposal {
  commit: string;
  base: string;
  baseCommit: string;
}

/**
 * Pushes a commit to its skill's branch and opens a pull request. Each change of a skill uses the same branch, so origin
 * may have it already. The same change is left as it is, which makes a retry safe. Another is replaced only if its pull
 * request is over and nobody has added to it.
 */
export async function propose(checkout: Checkout, proposed: Commit): Promise<PullRequest> {
  const { branch, base, title, body, commit } = proposed;
  const online = { ...checkout, timeoutMs: 300_000 };
  const ref = `refs/heads/${branch}`;
  const listing = await git(['ls-remote', 'origin', ref], online);
  const tip =
    listing
      .split('\n')
      .find((line) => line.endsWith(`\t${ref}`))
      ?.split('\t')[0] ?? '';

  if (!tip || (await shouldReplace(online, tip, proposed))) {
    const words = ['--quiet', '--no-follow-tags', `--force-with-lease=${ref}:${tip}`, 'origin', `${commit}:${ref}`];
    const { code, stderr } = await tryGit(['push', ...words], online);
    if (code !== 0) throw new SkillmoatError('push_failed', `${branch} could not be pushed: ${gitReason(stderr)}`);
  }
  return openPullRequest(checkout, { head: branch, base, title, body });
}

async function shouldReplace(checkout: Checkout, tip: string, { branch, baseCommit, message }: Commit) {
  await git(['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', 'origin', `refs/heads/${branch}`], checkout);
  const log = await git(['log', '-z', '--format=%at %ct %B', tip, '--not', baseCommit], checkout);
  const unmerged = log.split('\0').flatMap((entry) => {
    const [, written, committed, text = ''] = /^(\d+) (\d+) (.*)$/s.exec(entry) ?? [];
    return entry ? { text: text.trim(), isAmended: written !== committed } : [];
  });
  if (unmerged.length === 0) return true;

  const isOurs = unmerged.length === 1 && unmerged[0]!.text.startsWith(titlePrefix) && !unmerged[0]!.isAmended;
  const open = await openRequestOf(checkout, branch);
  if (open && unmerged.some(({ text }) => text === message)) return false;
  if (open)
    throw new SkillmoatError('pull_request_open', `${open} already proposes another change to this skill`, {
      hint: 'merge or close it first',
    });
  if (isOurs) return true;
  throw new SkillmoatError('branch_in_use', `origin has a branch ${branch} with someone's own commits`, {
    hint: 'merge or delete that branch first',
  });
}

async function openRequestOf(checkout: Checkout, branch: string): Promise<string | undefined> {
  const origin = await originUrl(checkout, checkout.cwd);
  const repository = unless(['not_github'], () => gitHubRepository(origin));
  const query = [
    '--json=url,state',
    '--jq=select(.state == "OPEN").url',
    ...(repository ? [`--repo=${repository}`] : []),
  ];
  try {
    return (await gh(['pr', 'view', ...query, '--', branch], checkout)) || undefined;
  } catch (error) {
    if (hasCode(error, 'gh_failed') && /no (open )?pull requests found/.test(error.message)) return undefined;
    throw error;
  }
}
