import { closeSync, fsyncSync, openSync, rmSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join, basename, dirname } from 'node:path';
import { hasCode } from '../../error.ts';
import { readFrom, readText, statOf } from '../../files/read.ts';
import { unstageUntouched } from '../../git/changes.ts';
import { git, tryGit } from '../../git/git.ts';
import { unseenFiles } from '../../git/unseen-files.ts';
import { runCaps } from '../../protocol/run.ts';
import { listSome } from '../../text/wording.ts';
import { worktreeGit } from '../enclosure/enclose.ts';
import { strayFiles } from '../enclosure/stray-files.ts';
import { markExpected } from '../expected-files.ts';
import { capped, type OpenRun } from './open-run.ts';
import { withoutSecretBinaries } from './patch-secrets.ts';

/** Stores all that differs from the base, whether the agent committed it or not. The agent must have ended. */
export async function collectChanges(run: OpenRun): Promise<void> {
  const { record, files, progress } = run;
  const options = worktreeGit(run, progress.gitFolder!);

  rmSync(join(progress.gitFolder!, 'index.lock'), { force: true });
  await git(['add', '--all'], options);
  // An expected file is part of a report even where git ignores it. It need not exist.
  for (const { pattern } of record.output === 'report' ? record.expectedFiles : [])
    if (pattern && !pattern.startsWith('*')) await tryGit(['add', '--force', '--', `:(top)${pattern}`], options);
  let tree = await git(['write-tree'], options);

  // Trees are compared outside the enclosure, which takes far longer to start than git does.
  const checkout = { cwd: record.repository, env: run.context.env };
  const diff = (...words: string[]) => git(['diff-tree', '-r', ...words, record.baseCommit, tree], checkout);
  if (await unstageUntouched(options, await diff('--raw', '-z'))) tree = await git(['write-tree'], options);
  const [listing] = await Promise.all([diff('--raw', '-z'), diff('--patch', '--binary', `--output=${files.patch}`)]);
  const descriptor = openSync(files.patch, 'r');
  fsyncSync(descriptor);
  closeSync(descriptor);

  const changes = Array.from(listing.matchAll(/:\d+ (\d+) [^\0]*\0([^\0]*)\0/g), ([, mode, path = '']) => ({
    mode,
    path,
  }));
  const pathsOf = (some: typeof changes) => some.map(({ path }) => path);
  run.save({
    changedFiles: pathsOf(changes.slice(0, runCaps.changedFiles)),
    changedFileCount: changes.length,
    ...(await patchForRecord(run)),
    patchFile: changes.length > 0 ? files.patch : null,
    expectedFiles: markExpected(
      record.expectedFiles,
      pathsOf(changes.filter(({ mode }) => Number(mode))),
      record.report,
    ),
  });
  const nested = pathsOf(changes.filter(({ mode }) => mode === '160000'));
  run.note({ tree, ...(nested.length > 0 && { unsaved: `a patch cannot hold the repository ${listSome(nested)}` }) });
}

/** The record may leave the machine, so its copy of the patch is masked. The file stays exact. */
async function patchForRecord(run: OpenRun) {
  // Read past the cap, so that a secret which lies across it is still known.
  const start = readFrom(run.files.patch, 0, runCaps.patchBytes * 2);
  const exact = start.toString();
  const masked = run.maskPatch(await withoutSecretBinaries(run, exact));
  const { text, truncated } = capped(masked, runCaps.patchBytes);
  if (masked !== exact)
    run.log([
      {
        type: 'notice',
        text: "credentials, archives or the run's folders are masked in this diff; the patch file is exact",
      },
    ]);
  return { patch: text, patchTruncated: truncated || start.length === runCaps.patchBytes * 2 };
}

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
