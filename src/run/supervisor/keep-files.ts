import { cp, mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hasCode } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import { unseenFiles } from '../../git/unseen-files.ts';
import { runCaps } from '../../protocol/run.ts';
import { listSome } from '../../text/wording.ts';
import { worktreeGit } from '../enclosure/enclose.ts';
import type { OpenRun } from './open-run.ts';

/** Moves what the run wrote and its patch does not hold to the run's folder. It never leaves the machine. */
export async function keepUnseenFiles(run: OpenRun): Promise<void> {
  const { plan, files, progress, record } = run;
  const unseen = await unseenFiles(worktreeGit(run, progress.gitFolder!));
  if (unseen.length === 0) return;
  const keptFiles = [...new Set([...(record.keptFiles ?? []), ...unseen])].slice(0, runCaps.changedFiles);
  run.save({ keptFolder: files.kept, keptFiles });
  for (const path of unseen) {
    const from = join(plan.worktree, path);
    const isFolder = statOf(from)?.isDirectory();
    await move(from, join(files.kept, path));
    // Git takes a submodule whose folder is missing for a deleted one.
    if (isFolder) await mkdir(from);
  }
  const text = `kept in the run's folder on its machine, since a patch holds no ignored file or submodule: ${listSome(unseen)}`;
  run.log([{ type: 'notice', text }]);
}

async function move(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true, mode: 0o700 });
  await rename(from, to).catch(async (error: unknown) => {
    if (!hasCode(error, 'EXDEV', 'ENOTEMPTY')) throw error;
    await cp(from, to, { recursive: true, verbatimSymlinks: true });
    await rm(from, { recursive: true });
  });
}
