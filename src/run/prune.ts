import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '../error.ts';
import { readFolder } from '../files/read.ts';
import { removeTree } from '../files/remove-tree.ts';
import { isFinal } from '../protocol/run.ts';
import type { Context } from '../settings/context.ts';
import { expiryOf, readRetentionSettings, type PruneOptions } from '../settings/retention.ts';
import type { RunSummary } from './record.ts';
import { runFiles, runsFolder } from './store.ts';

export interface PrunedRuns {
  deleted: string[];
  /** Old enough, but still needed. */
  kept: { id: string; reason: string }[];
}

/** A run's folder has this ending while it is being deleted, so that nobody sees half a run. */
const going = '.pruned';

/** Deletes the folders of runs that ended long enough ago, with their logs, reports and patches. */
export async function pruneRuns(
  context: Context,
  runs: readonly RunSummary[],
  options: PruneOptions,
): Promise<PrunedRuns> {
  const pruned: PrunedRuns = { deleted: [], kept: [] };
  for (const run of runs) {
    if (!isFinal(run.status) || Date.parse(run.finishedAt ?? run.createdAt) >= expiryOf(options)) continue;
    const { folder, unreported } = runFiles(context, run.id);
    const reason = existsSync(unreported) ? "the team's server has not heard how it ended" : whyInUse(run);
    if (reason) pruned.kept.push({ id: run.id, reason });
    else pruned.deleted.push(run.id);
    if (!reason && !options.dryRun) unless(['ENOENT'], () => renameSync(folder, folder + going));
  }
  const folder = runsFolder(context);
  if (!options.dryRun)
    for (const { name } of readFolder(folder)) if (name.endsWith(going)) await removeTree(join(folder, name));
  return pruned;
}

export async function pruneRunsBySetting(context: Context, runs: readonly RunSummary[]): Promise<void> {
  const { runDays } = readRetentionSettings(context);
  if (runDays) await pruneRuns(context, runs, { olderThanDays: runDays });
}

function whyInUse({ worktree, pullRequest }: RunSummary): string | undefined {
  if (pullRequest?.state === 'open') return `${pullRequest.url} is open`;
  return worktree && existsSync(worktree) ? `its worktree ${worktree} is still there` : undefined;
}
