import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { hasCode } from '../../error.ts';
import { readText, statOf } from '../../files/read.ts';
import { unseenFiles } from '../../git/unseen-files.ts';
import { runCaps } from '../../protocol/run.ts';
import { listSome } from '../../text/wording.ts';
import { worktreeGit } from '../enclosure/enclose.ts';
import { strayFiles } from '../enclosure/stray-files.ts';
import type { OpenRun } from './open-run.ts';

/** Moves what the run wrote and its patch does not hold to the run's folder. It never leaves the machine. */
export async function keepUnseenFiles(run: OpenRun): Promise<void> {
  const { plan, files, progress } = run;
  const unseen = await unseenFiles(worktreeGit(run, progress.gitFolder!));
  if (unseen.length === 0) return;
  noteKept(run, unseen);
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

/** The same for what it wrote in its private home and temp folders. */
export async function keepStrayFiles(run: OpenRun): Promise<void> {
  const { files } = run;
  const strays = strayFiles(files, readText(files.report) ?? '');
  if (strays.length === 0) return;
  await mkdir(files.kept, { recursive: true, mode: 0o700 });
  // The run could have left a link under any name that it can foresee.
  const folder = await mkdtemp(join(files.kept, 'outside-'));
  const paths = strays.map(({ path }) => join(basename(folder), path));
  noteKept(run, paths);
  for (const { from, path } of strays) await move(from, join(folder, path));
  const text = `kept in the run's folder on its machine, since it was written outside the worktree: ${listSome(paths)}`;
  run.log([{ type: 'notice', text }]);
}

function noteKept({ record, files, save }: OpenRun, paths: string[]): void {
  const keptFiles = [...new Set([...(record.keptFiles ?? []), ...paths])].slice(0, runCaps.changedFiles);
  save({ keptFolder: files.kept, keptFiles });
}

async function move(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true, mode: 0o700 });
  await rename(from, to).catch(async (error: unknown) => {
    if (!hasCode(error, 'EXDEV', 'ENOTEMPTY')) throw error;
    await cp(from, to, { recursive: true, verbatimSymlinks: true });
    await rm(from, { recursive: true });
  });
}
