import { existsSync } from 'node:fs';
import { messageOf } from '../../error.ts';
import { removeTree } from '../../files/remove-tree.ts';
import { removeWorktree } from '../../git/worktree.ts';
import { endGuardedRun } from '../../guard/guarded-run.ts';
import { qualifiedSuccess } from '../../protocol/run-ending.ts';
import { clearEnclosure } from '../enclosure/enclose.ts';
import { headlessCommandOf } from '../headless-task.ts';
import { collectChanges, keepStrayFiles, keepUnseenFiles } from './collect.ts';
import { failed, type OpenRun, type RunEnding } from './open-run.ts';
import { proposeChanges } from './publish.ts';

/**
 * Takes a run whose agent has ended, or never began, to its final state. Each step can be repeated, so a process that
 * is killed here is followed by one that calls this again. The worktree goes only once all of it is saved.
 */
export async function finishRun(run: OpenRun, ending: RunEnding): Promise<void> {
  const { record, progress, files, plan } = run;
  const fail = (reason: string) => {
    if (progress.outcome?.status === 'succeeded') run.note({ outcome: failed(reason) });
    else run.log([{ type: 'notice', text: reason }]);
  };
  run.note({ outcome: progress.outcome ?? ending });
  endGuardedRun(run.context, files.guard);
  if (record.worktree) (await headlessCommandOf(plan)).unmount?.(plan.worktree, files.mount);

  if (progress.gitFolder && !progress.tree && !progress.unsaved) {
    run.enter('collecting');
    if (!existsSync(plan.worktree)) fail('the worktree was deleted during the run');
    else await collectChanges(run).catch((error: unknown) => run.note({ unsaved: messageOf(error) }));
  }
  if (progress.tree && !progress.unsaved && record.phase === 'collecting' && existsSync(plan.worktree))
    await keepUnseenFiles(run).catch((error: unknown) => run.note({ unsaved: messageOf(error) }));
  if (progress.unsaved) fail(`${progress.unsaved}, so the worktree was kept`);

  if (record.output === 'pr' && progress.outcome?.status === 'succeeded' && !record.pullRequest) {
    if (record.changedFileCount === 0) run.note({ outcome: { status: 'succeeded', reason: 'no changes' } });
    else await proposeChanges(run).catch((error: unknown) => fail(messageOf(error)));
  }

  if (record.worktree && !record.pullRequest && !progress.unsaved) {
    run.enter('cleaning');
    await removeWorktree(run.context, { ...record, path: record.worktree }).then(
      () => (record.worktree = null),
      (error: unknown) => run.log([{ type: 'notice', text: `the worktree could not be removed: ${messageOf(error)}` }]),
    );
  }
  try {
    await keepStrayFiles(run);
    await removeTree(files.mount);
    await clearEnclosure(run);
  } catch (error) {
    run.log([{ type: 'notice', text: `the run's folder could not be tidied: ${messageOf(error)}` }]);
  }

  const { status, reason } = progress.outcome!;
  const said = qualifiedSuccess(status, run.record.denialCount) ?? status;
  run.log([{ type: 'result', text: [said, reason ?? record.pullRequest?.url].filter(Boolean).join(': ') }]);
  run.save({ status, reason: reason && run.line(reason), phase: 'done', finishedAt: new Date().toISOString() });
}
