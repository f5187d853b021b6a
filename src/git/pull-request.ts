import { hasCode, SkillmoatError } from '../error.ts';
import { oneLine } from '../text/printable.ts';
import { gh } from './gh.ts';
import { headIn, originRepository } from './github-repository.ts';
import type { Checkout } from './worktree.ts';

/** A branch that is already pushed. */
export interface ProposedBranch {
  /** `HOST/OWNER/NAME`. Without it, gh goes by `GH_REPO` or its own reading of the remotes. */
  repository: string | undefined;
  /** `OWNER:BRANCH` from a fork. */
  head: string;
}

interface PullRequestDraft extends ProposedBranch {
  base: string;
  title: string;
  body: string;
}

export interface PullRequest {
  url: string;
  number: number;
}

/** GitHub refuses more characters. */
const longest = { title: 256, body: 65_536 };
const cutNote = '\n\n(Cut here, as GitHub takes no more.)';

/** A branch of `origin`. The repository is named because gh would prefer `GH_REPO`, or a remote named upstream. */
export async function branchOfOrigin(checkout: Checkout, branch: string): Promise<ProposedBranch> {
  const repository = await originRepository(checkout);
  return { repository, head: await headIn(checkout, repository, branch) };
}

/**
 * Opens a pull request through `gh`. If the branch already has an open one, that is returned, so a retry is safe.
 *
 * @example await openPullRequest(checkout, { ...(await branchOfOrigin(checkout, 'skills/pdf')), base, title, body });
 */
export async function openPullRequest(checkout: Checkout, draft: PullRequestDraft): Promise<PullRequest> {
  const { head, base, title, body } = draft;
  const words = [`--head=${head}`, `--base=${base}`, `--title=${oneLine(title, longest.title)}`, '--body-file=-'];
  const fitting = body.length > longest.body ? body.slice(0, longest.body - cutNote.length) + cutNote : body;
  try {
    return named(await gh(['pr', 'create', ...repositoryFlag(draft), ...words], checkout, fitting));
  } catch (error) {
    if (!hasCode(error, 'gh_failed')) throw error;
    // It was there before, or someone was quicker, or only GitHub's answer was lost.
    const open = await findPullRequest(checkout, draft).catch(() => Promise.reject(error));
    if (open?.base !== base) throw error;
    return named(open.url);
  }
}

/** The branch's open pull request, if it has one. */
export async function findPullRequest(
  checkout: Checkout,
  branch: ProposedBranch,
): Promise<{ url: string; base: string } | undefined> {
  const query = ['--json=url,state,baseRefName', '--jq=select(.state == "OPEN") | .url + " " + .baseRefName'];
  try {
    const answer = await gh(['pr', 'view', ...repositoryFlag(branch), ...query, '--', branch.head], checkout);
    const [url, base] = answer.split(' ');
    return url && base ? { url, base } : undefined;
  } catch (error) {
    if (hasCode(error, 'gh_failed') && /no (open )?pull requests found/.test(error.message)) return undefined;
    throw error;
  }
}

export async function pullRequestState(checkout: Checkout, url: string): Promise<'open' | 'merged' | 'closed'> {
  const state = await gh(['pr', 'view', '--json=state', '--jq=.state', '--', url], checkout);
  return state === 'MERGED' ? 'merged' : state === 'CLOSED' ? 'closed' : 'open';
}

function repositoryFlag({ repository }: ProposedBranch): string[] {
  return repository ? [`--repo=${repository}`] : [];
}

function named(output: string): PullRequest {
  const [url, number] = /https?:\/\/\S+\/pull\/(\d+)/.exec(output) ?? [];
  if (!url) throw new SkillmoatError('gh_failed', `gh did not name the pull request: ${output}`);
  return { url, number: Number(number) };
}
