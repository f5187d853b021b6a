import { join } from 'node:path';
import { hasCode } from '../../error.ts';
import { exclusively } from '../../files/exclusively.ts';
import { keyOf } from '../../files/hash.ts';
import { pushBranch, pushUrl, remoteTip } from '../../git/push.ts';
import type { Checkout } from '../../git/worktree.ts';
import type { OpenProposal } from '../../protocol/link/skills.ts';
import { withScratch, type LocalRunner } from '../runner.ts';
import { conflictsWith, replayOnBase } from './replay-proposal.ts';
import { unmergedCommits } from './unmerged-commits.ts';

/** Runs an action while no other changes the skill branches of a repository. */
export function changingProposals<T>(runner: LocalRunner, repository: string, action: () => Promise<T>): Promise<T> {
  return exclusively(join(runner.folder, 'changing', keyOf(repository)), action);
}

/**
 * Every change of a skill edits the lock, so merging one pull request can leave the others in conflict. Each of those
 * that is still the runner's own commit is made again on the base.
 */
export async function mendProposals(
  runner: LocalRunner,
  repository: string,
  baseCommit: string,
  proposals: readonly OpenProposal[],
): Promise<void> {
  const checkout = { cwd: repository, env: runner.context.env };
  for (const { branch, url } of proposals)
    await mend(runner, checkout, branch, baseCommit).catch((error: unknown) => {
      if (!hasCode(error, 'git_failed', 'push_failed', 'invalid_lock', 'timed_out')) throw error;
      runner.context.warn(`${url} could not be brought up to date: ${error.message}`);
    });
}

async function mend(runner: LocalRunner, checkout: Checkout, branch: string, baseCommit: string): Promise<void> {
  const remote = await pushUrl(checkout);
  const tip = await remoteTip(checkout, remote, branch);
  if (!tip) return;
  const { messages, isOurs } = await unmergedCommits(checkout, { remote, branch, tip }, baseCommit);
  if (!isOurs || !(await conflictsWith(checkout, baseCommit, tip))) return;
  const change = { tip, baseCommit, message: messages[0]! };
  const commit = await withScratch(runner, (scratch) => replayOnBase(checkout, scratch, change));
  if (commit)
    await changingProposals(runner, checkout.cwd, () => pushBranch(checkout, branch, { commit, replacing: tip }));
}
