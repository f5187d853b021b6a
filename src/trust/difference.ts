import { join } from 'node:path';
import { keyOf } from '../files/hash.ts';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import { asCheckedOut } from '../project/checked-out.ts';
import {
  expectedFingerprint,
  fingerprintOf,
  hashInstalled,
  isCounted,
  type InstalledFile,
} from '../project/installed-files.ts';
import { withLitterListed } from '../project/litter.ts';
import type { PinnedEntry } from '../project/lock-entry.ts';
import type { Context } from '../settings/context.ts';
import { compareFiles, type FileHash } from '../skill/digest.ts';
import { isLitter } from '../skill/paths.ts';
import { sortedUnique } from '../text/order.ts';

/** How a folder differs from the files that were approved. */
export interface Difference {
  /** Approved files that changed or went. If it is not known which, this is one general phrase. */
  changed: string[];
  /** Files that joined them, a new folder standing for all that it holds. */
  added: string[];
  approved: readonly FileHash[];
}

/** What installing a skill's dependencies leaves in it. */
export const dependencyFolder = /(^|\/)(node_modules|\.?venv|\.git)(\/|$)/;

export function differenceFrom(folder: string, approved: readonly FileHash[], entries: InstalledFile[]): Difference {
  const paths = new Set(approved.map(({ path }) => path));
  const files = entries.filter((entry) => isCounted(entry) || paths.has(entry.path));
  const kept = hashInstalled(
    folder,
    files.filter(({ path }) => paths.has(path)),
  );
  const known = new Set([...paths].flatMap(prefixesOf));
  return {
    approved,
    changed: compareFiles(approved, kept)
      .filter(({ change }) => change !== 'mode' || process.platform !== 'win32')
      .filter(({ path, change }) => change === 'modified' || !isLitter(path))
      .map(({ path }) => path),
    added: sortedUnique(files.flatMap(({ path }) => prefixesOf(path).find((prefix) => !known.has(prefix)) ?? [])),
  };
}

/** A lock holds only a fingerprint, so the files behind it are remembered once they have been seen. */
export function differenceFromPin(
  context: Context,
  folder: string,
  entry: PinnedEntry,
  entries: InstalledFile[],
): Difference {
  const pin = asCheckedOut(folder, withLitterListed(folder, entry), entries.filter(isCounted));
  const fingerprint = expectedFingerprint(pin);
  const shipped = Object.entries(pin.shippedLitter ?? {}).map(([path, sha256]) => ({
    path,
    sha256,
    executable: false,
  }));
  const remembered = readStateFile<{ files: FileHash[] }>(filesPath(context, fingerprint))?.files;
  if (remembered && fingerprintOf(remembered) === fingerprint)
    return differenceFrom(folder, [...remembered, ...shipped], entries);
  const approved = filesBehind(folder, entries.filter(isCounted), fingerprint);
  if (!approved) return { changed: ['at least one file'], added: [], approved: [] };
  rememberFiles(context, approved);
  return differenceFrom(folder, [...approved, ...shipped], entries);
}

export function rememberFiles(context: Context, files: FileHash[]): void {
  writeAtomically(filesPath(context, fingerprintOf(files)), stateText({ files }), { durable: false });
}

function filesPath(context: Context, fingerprint: string): string {
  return join(context.folders.state, 'guard', 'files', `${keyOf(fingerprint)}.json`);
}

/** Files that were added are dependencies, or are younger than the rest: the longest pauses are tried as the divide. */
function filesBehind(folder: string, files: InstalledFile[], fingerprint: string): FileHash[] | undefined {
  const born = ({ stats }: InstalledFile) => stats.birthtimeMs || stats.ctimeMs;
  const own = files.filter(({ path }) => !dependencyFolder.test(path));
  for (const candidates of own.length < files.length ? [own, files] : [files]) {
    const byAge = candidates.toSorted((a, b) => born(a) - born(b));
    const hashes = hashInstalled(folder, byAge);
    const pauseAfter = (count: number) => (count < byAge.length ? born(byAge[count]!) - born(byAge[count - 1]!) : 1e15);
    const counts = byAge.map((_, index) => index + 1).sort((a, b) => pauseAfter(b) - pauseAfter(a));
    const count = counts.slice(0, 32).find((first) => fingerprintOf(hashes.slice(0, first)) === fingerprint);
    if (count) return hashes.slice(0, count);
  }
  return undefined;
}

function prefixesOf(path: string): string[] {
  return [...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)), path];
}
