import { existsSync, rmSync } from 'node:fs';
import { messageOf } from '../../error.ts';
import { readText } from '../../files/read.ts';
import { git, tryGit } from '../../git/git.ts';
import { missingIdentity, openPullRequest, pushBranch } from '../../git/pull-request.ts';
import { removeWorktree } from '../../git/worktree.ts';
import { endGuardedRun } from '../../guard/guarded-run.ts';
import { runtimes } from '../runtimes/runtime.ts';
import { collectChanges, inWorktree } from './collect.ts';
import { cancelled, failed, type OpenRun, type Outcome } from './open-run.ts';

/**
 * Takes a run whose agent has ended, or never began, to its final state. Each step can be repeated, so a process that
 * is killed here is followed by one that calls this again. The worktree goes only once the patch holds all of it.
 */
export async function finishRun(run: OpenRun, ending: Outcome): Promise<void> {
  const { record, progress, files, plan } = run;
  const fail = (reason: string) => {
    if (progress.outcome?.status === 'succeeded') run.note({ outcome: failed(reason) });
    else run.log([{ type: 'notice', text: reason }]);
  };
  run.note({ outcome: progress.outcome ?? ending });
  endGuardedRun(run.context, files.guard);
  if (record.worktree) runtimes[record.runtime].unmount?.(plan);

  if (progress.gitFolder && !progress.tree && !progress.unsaved) {
    run.enter('collecting');
    if (!existsSync(plan.worktree)) fail('the worktree was deleted during the run');
    else await collectChanges(run).catch((error: unknown) => run.note({ unsaved: messageOf(error) }));
  }
  if (progress.unsaved) fail(`${progress.unsaved}, so the worktree was kept`);

  if (record.output === 'pr' && progress.outcome?.status === 'succeeded' && !record.pullRequest) {
    if (record.changedFileCount === 0) run.note({ outcome: { status: 'succeeded', reason: 'no changes' } });
    else await publish(run).catch((error: unknown) => fail(messageOf(error)));
  }

  if (record.worktree && !record.pullRequest && !progress.unsaved) {
    run.enter('cleaning');
    await removeWorktree(run.context, { ...record, path: record.worktree }).then(
      () => (record.worktree = null),
      (error: unknown) => run.log([{ type: 'notice', text: `the worktree could not be removed: ${messageOf(error)}` }]),
    );
  }
  rmSync(files.mount, { recursive: true, force: true });

  const { status, reason } = progress.outcome!;
  run.log([{ type: 'result', text: [status, reason ?? record.pullRequest?.url].filter(Boolean).join(': ') }]);
  run.save({ status, reason: reason && run.line(reason), phase: 'done', finishedAt: new Date().toISOString() });
}

async function publish(run: OpenRun): Promise<void> {
  const { record, progress, files } = run;
  const checkout = inWorktree(run);
  const title = `chore(skill): ${record.skill ?? record.persona} run ${record.id}`;
  run.enter('publishing');
  if (!progress.commit) {
    const commit = await commitTree(run, title);
    // The last moment at which a cancel counts: once the commit is noted, it may have been pushed.
    if (existsSync(files.cancelled)) return run.note({ outcome: cancelled });
    run.note({ commit });
  }
  await git(['update-ref', `refs/heads/${record.branch}`, progress.commit!], checkout);
  await git(['symbolic-ref', 'HEAD', `refs/heads/${record.branch}`], checkout);

  // From the user's checkout, where a relative address of origin means what it should.
  const repository = { cwd: record.repository, env: checkout.env };
  await pushBranch(repository, record.branch, { commit: progress.commit });
  const draft = { head: record.branch, base: record.base, title, body: readText(files.report) ?? '' };
  const pullRequest = await openPullRequest(repository, draft).catch((error: unknown) => {
    throw new Error(`${record.branch} was pushed, but ${messageOf(error)}`, { cause: error });
  });
  run.save({ pullRequest: { ...pullRequest, state: 'open' } });
}

/** One commit on the base, of exactly the collected tree. The agent's own commits, and their trailers, are left out. */
async function commitTree(run: OpenRun, message: string): Promise<string> {
  const checkout = inWorktree(run);
  const [config, signing] = await Promise.all([
    missingIdentity(checkout),
    tryGit(['config', '--type=bool', 'commit.gpgSign'], checkout),
  ]);
  const sign = signing.stdout.toString().trim() === 'true' ? ['-S'] : [];
  const words = ['commit-tree', ...sign, '-p', run.record.baseCommit, '-m', message, run.progress.tree!];
  return git(words, { ...checkout, config, timeoutMs: 120_000 });
}
