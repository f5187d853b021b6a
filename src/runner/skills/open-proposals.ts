import { hasCode } from '../../error.ts';
import { git } from '../../git/git.ts';
import { branchOfOrigin, findPullRequest } from '../../git/pull-request.ts';
import type { Checkout } from '../../git/worktree.ts';
import { mostProposals, type OpenProposal } from '../../protocol/link/skills.ts';

const proposalBranch = /\trefs\/heads\/(skills\/.+)/g;

/** The open pull requests that change a project's skills. None if origin or GitHub cannot be asked. */
export async function openProposals(checkout: Checkout, base: string): Promise<OpenProposal[]> {
  const find = async (branch: string) => {
    const open = await findPullRequest(checkout, await branchOfOrigin(checkout, branch));
    return open?.base === base ? { branch, url: open.url } : [];
  };
  try {
    const listing = await git(['ls-remote', 'origin', 'refs/heads/skills/*'], { ...checkout, timeoutMs: 60_000 });
    const branches = Array.from(listing.matchAll(proposalBranch), ([, branch]) => branch!).slice(0, mostProposals);
    return (await Promise.all(branches.map(find))).flat();
  } catch (error) {
    if (hasCode(error, 'git_failed', 'gh_failed', 'gh_missing', 'timed_out')) return [];
    throw error;
  }
}
