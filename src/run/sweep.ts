import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { exclusively } from '../files/exclusively.ts';
import { readFolder, statOf } from '../files/read.ts';
import { readStateFile } from '../files/state-file.ts';
import { hasChanges } from '../git/changes.ts';
import { git, type GitOptions } from '../git/git.ts';
import { pullRequestState } from '../git/pull-request.ts';
import { unseenFiles } from '../git/unseen-files.ts';
import { removeWorktree } from '../git/worktree.ts';
import { isFinal, runIdPattern } from '../protocol/run.ts';
import type { Context } from '../settings/context.ts';
import { worktreeGit } from './enclosure/enclose.ts';
import type { Plan } from './plan/plan.ts';
import { pruneRunsBySetting } from './prune.ts';
import { readRecord, writeRecord, type RunSummary } from './record.ts';
import { listRuns } from './runs.ts';
import { runFiles, runsFolder, type RunFiles } from './store.ts';
import type { Progress } from './supervisor/open-run.ts';

/**
 * Removes the worktrees and branches of runs whose pull request was merged or closed, and returns the runs as they then
 * are. A worktree in which someone has since worked is kept, even if git ignores what they wrote.
 */
export async function sweepRuns<Run extends RunSummary>(context: Context, runs: readonly Run[]): Promise<Run[]> {
  const swept = [...runs];
  const pending = runs.entries();
  const sweepSome = async () => {
    for (const [index, run] of pending) {
      if (context.offline || !isFinal(run.status) || !run.pullRequest || !run.worktree) continue;
      context.progress(`Asking GitHub about ${run.pullRequest.url}`);
      try {
        swept[index] = { ...run, ...(await sweep(context, run, run.pullRequest, run.worktree)) };
      } catch (error) {
        if (!(error instanceof SkillmoatError)) throw error;
        context.warn(`the worktree of run ${run.id} was not checked: ${error.message}`);
      }
    }
  };
  await Promise.all(Array.from({ length: 4 }, sweepSome));
  return swept;
}

/** Sweeps, unless that was done in the last ten minutes. It also clears the folders of starts that were killed halfway. */
export async function sweepNowAndThen(context: Context): Promise<void> {
  const folder = runsFolder(context);
  const isStale = (name: string) => Date.now() - (statOf(join(folder, name))?.mtimeMs ?? 0) > 10 * 60_000;
  if (!isStale('.swept')) return;
  writeFileSync(join(folder, '.swept'), '');
  for (const { name } of readFolder(folder)) {
    if (isAbandonedStart(join(folder, name)) && isStale(name))
      rmSync(join(folder, name), { recursive: true, force: true });
  }
  await pruneRunsBySetting(context, await sweepRuns(context, await listRuns(context)));
}

/** Whether a folder holds only what is made before a run begins. */
function isAbandonedStart(folder: string): boolean {
  const madeAtStart = /^(mount|lock|tmux\.sock.*|crash\.txt|.*(plan|progress|record)\.json.+|(plan|progress)\.json)$/;
  const isRun = runIdPattern.test(basename(folder)) && statOf(folder)?.isDirectory();
  return Boolean(isRun) && readFolder(folder).every(({ name }) => madeAtStart.test(name));
}

async function sweep(
  context: Context,
  record: RunSummary,
  pullRequest: NonNullable<RunSummary['pullRequest']>,
  path: string,
): Promise<Partial<RunSummary>> {
  const files = runFiles(context, record.id);
  const state = await pullRequestState({ cwd: files.folder, env: context.env }, pullRequest.url);
  if (state === 'open') return {};
  return exclusively(files.lock, async () => {
    const current = { ...readRecord(files), pullRequest: { ...pullRequest, state } };
    if (await holdsLaterWork(context, record, path, files)) {
      context.warn(
        `${pullRequest.url} is ${state}, but ${path} holds work that was not pushed, or ignored files, so it was kept`,
      );
    } else {
      await removeWorktree(context, { ...record, path });
      current.worktree = null;
    }
    writeRecord(files, current);
    return { pullRequest: current.pullRequest, worktree: current.worktree };
  });
}

async function holdsLaterWork(context: Context, record: RunSummary, path: string, files: RunFiles) {
  const { gitFolder = '', commit } = readStateFile<Progress>(files.progress) ?? {};
  const later = ['--not', commit ?? record.baseCommit, '--remotes'];
  const hasLaterCommit = async (tips: string[], options: GitOptions) =>
    (await git(['rev-list', '--ignore-missing', '-1', ...tips, ...later], options)) !== '';
  const branch = `refs/heads/${record.branch}`;
  if (!existsSync(path))
    return existsSync(record.repository) && hasLaterCommit([branch], { cwd: record.repository, env: context.env });

  const plan = readStateFile<Plan>(files.plan);
  // Without these, nothing can tell what the worktree holds.
  if (!plan || !existsSync(gitFolder)) return true;
  const options = worktreeGit({ context, plan }, gitFolder);
  return (
    (await hasChanges(options)) || (await unseenFiles(options)).length > 0 || hasLaterCommit([branch, 'HEAD'], options)
  );
}
