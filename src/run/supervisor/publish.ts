import { messageOf } from '../../error.ts';
import { readText } from '../../files/read.ts';
import { commitTree } from '../../git/commit.ts';
import { git } from '../../git/git.ts';
import { branchOfOrigin, openPullRequest } from '../../git/pull-request.ts';
import { pushBranch } from '../../git/push.ts';
import { listSome } from '../../text/wording.ts';
import { worktreeGit } from '../enclosure/enclose.ts';
import type { OpenRun } from './open-run.ts';
import { filesWithNewSecrets } from './patch-secrets.ts';
import { objectionToPush } from './still-wanted.ts';

/** Proposes the collected tree as one commit on the base. The agent's own commits, and their trailers, are left out. */
export async function proposeChanges(run: OpenRun): Promise<void> {
  const { record, progress, files } = run;
  const worktree = worktreeGit(run, progress.gitFolder!);
  // The user's checkout has their signing key, and there a relative address of origin means what it should.
  const checkout = { cwd: record.repository, env: run.context.env };
  const title = `chore(skill): ${record.skill ?? record.persona ?? 'task'} run ${record.id}`;
  run.enter('publishing');
  if (!progress.commit) {
    const leaking = await filesWithNewSecrets(run, progress.tree!);
    if (leaking.length > 0)
      throw new Error(
        `nothing was pushed, since the run wrote a credential in ${listSome(leaking)}; its patch was kept`,
      );
    const commit = await commitTree(checkout, progress.tree!, record.baseCommit, title);
    // The last moment at which a cancel counts: once the commit is noted, it may have been pushed.
    const objection = await objectionToPush(run);
    if (objection) return run.note({ outcome: objection });
    run.note({ commit });
  }
  await git(['update-ref', `refs/heads/${record.branch}`, progress.commit!], worktree);
  await git(['symbolic-ref', 'HEAD', `refs/heads/${record.branch}`], worktree);

  const branch = await branchOfOrigin(checkout, record.branch);
  await pushBranch(checkout, record.branch, { commit: progress.commit });
  const draft = { ...branch, base: record.base, title, body: readText(files.report) ?? '' };
  const pullRequest = await openPullRequest(checkout, draft).catch((error: unknown) => {
    throw new Error(`${record.branch} was pushed, but ${messageOf(error)}`, { cause: error });
  });
  run.save({ pullRequest: { ...pullRequest, state: 'open' } });
}
