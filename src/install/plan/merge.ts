import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { textOf } from '../../files/text-of.ts';
import { gitReason, localTimeoutMs, tryGit } from '../../git/git.ts';
import type { Context } from '../../settings/context.ts';
import { createBundle, type Bundle, type BundleFile, type SkillFile } from '../../skill/bundle.ts';
import { isAllCrlf, withCrlf, withLf } from '../../skill/patch/file-edit.ts';
import { collisionAmong } from '../../skill/paths.ts';
import { sortedUnique } from '../../text/order.ts';
import { renamesAmong } from './renames.ts';

/** Git exits with the number of conflicts, up to this. */
const maxConflictCount = 127;

/** A three-way merge of a skill's files in memory: the merged bundle, or the paths that conflict. */
export async function mergeBundles(
  context: Context,
  name: string,
  base: Bundle,
  local: Bundle,
  upstream: Bundle,
): Promise<Bundle | { conflicts: string[] }> {
  const renames = renamedUpstream(base, local, upstream);
  const sides = [base, local, upstream].map(({ files }) =>
    byPath(files.map((file) => ({ ...file, path: renames.get(file.path) ?? file.path }))),
  );
  const merged: SkillFile[] = [];
  const conflicts: string[] = [];

  for (const path of sortedUnique(sides.flatMap((side) => [...side.keys()]))) {
    const [was, mine, theirs] = sides.map((side) => side.get(path));
    if (isSame(was, mine) || isSame(mine, theirs) || isSame(was, theirs)) {
      const file = isSame(was, mine) ? theirs : mine;
      if (file) merged.push(file);
      continue;
    }
    const bytes = was && mine && theirs && (await mergeContent(context, was, mine, theirs));
    if (bytes)
      merged.push({
        path,
        bytes,
        executable: mine.executable === was.executable ? theirs.executable : mine.executable,
      });
    else conflicts.push(path);
  }
  conflicts.push(...(collisionAmong(merged.map(({ path }) => path)) ?? []));
  if (conflicts.length > 0) return { conflicts };
  for (const [from, to] of renames)
    context.warn(`the new version of ${name} renames ${from} to ${to}, and your edit follows it`);
  return createBundle(merged);
}

/** The new path of each file that was edited or deleted here and has moved upstream. */
function renamedUpstream(base: Bundle, local: Bundle, upstream: Bundle): Map<string, string> {
  const [was, mine, theirs] = [byPath(base.files), byPath(local.files), byPath(upstream.files)];
  const gone = base.files.filter(({ path }) => !theirs.has(path));
  const edited = new Set(gone.flatMap((file) => (isSame(file, mine.get(file.path)) ? [] : file.path)));
  // The files that were not edited have their claim to a new path too.
  const added = edited.size > 0 ? upstream.files.filter(({ path }) => !was.has(path)) : [];
  return new Map([...renamesAmong(gone, added)].filter(([from, to]) => edited.has(from) && !mine.has(to)));
}

function byPath(files: readonly BundleFile[]): Map<string, BundleFile> {
  return new Map(files.map((file) => [file.path, file]));
}

function isSame(a: BundleFile | undefined, b: BundleFile | undefined): boolean {
  return a?.sha256 === b?.sha256 && a?.executable === b?.executable;
}

async function mergeContent(
  { env }: Context,
  was: BundleFile,
  mine: BundleFile,
  theirs: BundleFile,
): Promise<Uint8Array | undefined> {
  if (was.sha256 === mine.sha256 || was.sha256 === theirs.sha256)
    return (was.sha256 === mine.sha256 ? theirs : mine).bytes;
  const texts = [was, mine, theirs].map(({ bytes }) => textOf(bytes));
  if (!texts.every((text) => text !== undefined)) return undefined;
  // An editor that changes every line end has changed no line.
  const [wasCrlf, mineCrlf, theirsCrlf] = texts.map(isAllCrlf);
  const endsInCrlf = mineCrlf === wasCrlf ? theirsCrlf : mineCrlf;
  const folder = mkdtempSync(join(tmpdir(), 'skillmoat-merge-'));
  try {
    ['was', 'mine', 'theirs'].forEach((side, index) => writeFileSync(join(folder, side), withLf(texts[index]!)));
    const { code, stdout, stderr } = await tryGit(['merge-file', '--stdout', '--quiet', 'mine', 'was', 'theirs'], {
      cwd: folder,
      env,
      timeoutMs: localTimeoutMs,
    });
    if (code > maxConflictCount)
      throw new SkillmoatError('git_failed', `git could not merge ${was.path}: ${gitReason(stderr)}`);
    if (code !== 0) return undefined;
    return endsInCrlf ? Buffer.from(withCrlf(stdout.toString())) : stdout;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
