import { SkillmoatError } from '../../error.ts';
import {
  branchOfOrigin,
  findPullRequest,
  openPullRequest,
  type ProposedBranch,
  type PullRequest,
} from '../../git/pull-request.ts';
import { pushBranch, pushUrl, remoteTip } from '../../git/push.ts';
import type { Checkout } from '../../git/worktree.ts';
import type { Proposal } from './proposal-text.ts';
import { conflictsWith } from './replay-proposal.ts';
import { unmergedCommits } from './unmerged-commits.ts';

interface Commit extends Proposal {
  commit: string;
  base: string;
  baseCommit: string;
}

interface PushedBranch extends ProposedBranch {
  remote: string;
  tip: string;
}

/**
 * Pushes a commit to its skill's branch and opens a pull request. Each change of a skill uses the same branch, so origin
 * may have it already. The same change is left as it is while it can be merged, which makes a retry safe. Another is
 * replaced only if its pull request is over and nobody has added to it.
 */
export async function propose(checkout: Checkout, proposed: Commit): Promise<PullRequest> {
  const { branch, base, title, body, commit } = proposed;
  const [remote, head] = await Promise.all([pushUrl(checkout), branchOfOrigin(checkout, branch)]);
  const tip = await remoteTip(checkout, remote, branch);
  if (!tip || (await shouldReplace(checkout, { ...head, remote, tip }, proposed)))
    await pushBranch(checkout, branch, { commit, replacing: tip });
  return openPullRequest(checkout, { ...head, base, title, body });
}

async function shouldReplace(checkout: Checkout, pushed: PushedBranch, { branch, base, baseCommit, message }: Commit) {
  const { messages, isOurs } = await unmergedCommits(checkout, { ...pushed, branch }, baseCommit);
  if (messages.length === 0) return true;

  const open = await findPullRequest(checkout, pushed);
  // One into another base would bring that base's commits with it.
  if (open?.base === base && messages.includes(message))
    return isOurs && (await conflictsWith(checkout, baseCommit, pushed.tip));
  if (open)
    throw new SkillmoatError('pull_request_open', `${open.url} already proposes another change to this skill`, {
      hint: 'merge or close it first',
    });
  if (isOurs) return true;
  throw new SkillmoatError('branch_in_use', `origin has a branch ${branch} with someone's own commits`, {
    hint: 'merge or delete that branch first',
  });
}
