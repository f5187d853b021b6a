import { closeSync, fsyncSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readFrom } from '../../files/read-from.ts';
import { stageChanges } from '../../git/changes.ts';
import { git, tryGit } from '../../git/git.ts';
import { runCaps } from '../../protocol/run.ts';
import { listSome } from '../../text/wording.ts';
import { capped } from '../capped.ts';
import { worktreeGit } from '../enclosure/enclose.ts';
import { markExpected } from '../expected-files.ts';
import type { OpenRun } from './open-run.ts';
import { withoutSecretBinaries } from './patch-secrets.ts';

/** Stores all that differs from the base, whether the agent committed it or not. The agent must have ended. */
export async function collectChanges(run: OpenRun): Promise<void> {
  const { record, files, progress } = run;
  const options = worktreeGit(run, progress.gitFolder!);

  rmSync(join(progress.gitFolder!, 'index.lock'), { force: true });
  await stageChanges(options, record.baseCommit);
  // An expected file is part of a report even where git ignores it. It need not exist.
  for (const { pattern } of record.output === 'report' ? record.expectedFiles : [])
    if (pattern && !pattern.startsWith('*')) await tryGit(['add', '--force', '--', `:(top)${pattern}`], options);
  const tree = await git(['write-tree'], options);

  const checkout = { cwd: record.repository, env: run.context.env };
  const diff = (...words: string[]) => git(['diff-tree', '-r', ...words, record.baseCommit, tree], checkout);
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
