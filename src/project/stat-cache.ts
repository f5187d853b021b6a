import { lstatSync, type Stats } from 'node:fs';
import { readUnchecked, writeUnchecked } from '../cache/cache-file.ts';
import { keyOf } from '../files/hash.ts';
import { statOf } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { mappingOf, parseJson } from '../text/record.ts';
import { entriesBelow, isCounted, type InstalledFile } from './installed-files.ts';
import { readCopy } from './installed-packages.ts';
import type { Scope } from './scope.ts';
import { isFolder, type Comparer } from './status.ts';

type Stamp = [path: string, size: number, mtimeMs: number, ctimeMs: number, inode: number];

/**
 * The stamps include every folder's, which changes with its list of names, so an unchanged skill is not even listed.
 * It needs no checksum: damage leaves it unreadable or no longer fitting.
 */
type Known = [expected: string, isSame: boolean, stamps: Stamp[]];

/** A file changed this recently could change again within its timestamp's precision. */
const settlingMs = 2000;

/** Runs an action with a comparer that rehashes a folder only if a size, time or inode in it changed. */
export function withStatCache<T>(context: Context, scope: Scope, action: (compare: Comparer) => T): T {
  const name = `status/${keyOf(scope.lockPath)}`;
  const known = mappingOf(parseJson(readUnchecked(context, name)?.toString() ?? '{}')) as Record<string, Known>;
  const seen = new Map<string, Known>();
  let learned = false;
  const result = action((folder, expected) => {
    const before = known[folder];
    if (before?.[0] === expected && before[2].every((stamp) => fits(stamp, statOf(`${folder}/${stamp[0]}`)))) {
      seen.set(folder, before);
      return before[1];
    }
    if (!isFolder(folder)) return undefined;

    const settled = Date.now() - settlingMs;
    const all = [{ path: '', stats: lstatSync(`${folder}/`) }, ...entriesBelow(folder)];
    const { fingerprint, packages } = readCopy(folder, (found) => found === expected, all.filter(isCounted));
    const isSame = fingerprint === expected;
    // Whether git tracks packages shows in no stamp.
    if (packages.length === 0 && all.every(({ stats }) => stats.ctimeMs < settled)) {
      seen.set(folder, [expected, isSame, all.map(stampOf)]);
      learned = true;
    }
    return isSame;
  });
  if (learned) writeUnchecked(context, name, JSON.stringify(Object.fromEntries(seen)));
  return result;
}

function stampOf({ path, stats }: InstalledFile): Stamp {
  return [path, stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino];
}

function fits(stamp: Stamp, stats: Stats | undefined): boolean {
  return stats?.size === stamp[1] && stats.mtimeMs === stamp[2] && stats.ctimeMs === stamp[3] && stats.ino === stamp[4];
}
