import { lstatSync, type Stats } from 'node:fs';
import { keyOf } from '../files/hash.ts';
import { statOf } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { readCachedJson, writeCached } from '../sources/cache-file.ts';
import { fingerprintOf, hashInstalled, listInstalled, type InstalledFile } from './installed-files.ts';
import type { Scope } from './scope.ts';
import type { Fingerprinter } from './status.ts';

type Stamp = [path: string, size: number, mtimeMs: number, ctimeMs: number, inode: number];

/** The stamps include every folder's, which changes with its list of names, so an unchanged skill is not even listed. */
type Known = [fingerprint: string, stamps: Stamp[]];

/** A file changed this recently could change again within its timestamp's precision. */
const settlingMs = 2000;

/** Runs an action with a fingerprinter that rehashes a folder only if a size, time or inode in it changed. */
export function withStatCache<T>(context: Context, scope: Scope, action: (fingerprint: Fingerprinter) => T): T {
  const name = `status/${keyOf(scope.lockPath)}`;
  const known = (readCachedJson(context, name) ?? {}) as Record<string, Known | undefined>;
  const seen: Record<string, Known> = {};
  let learned = false;
  const result = action((folder) => {
    const before = known[folder];
    if (before?.[1].every((stamp) => fits(stamp, statOf(`${folder}/${stamp[0]}`)))) return (seen[folder] = before)[0];

    const settled = Date.now() - settlingMs;
    const folders: InstalledFile[] = [{ path: '', stats: lstatSync(`${folder}/`) }];
    const files = listInstalled(folder, (inner) => folders.push(inner));
    const fingerprint = fingerprintOf(hashInstalled(folder, files));
    const all = [...folders, ...files];
    if (all.every(({ stats }) => stats.ctimeMs < settled))
      [seen[folder], learned] = [[fingerprint, all.map(stampOf)], true];
    return fingerprint;
  });
  if (learned) writeCached(context, name, JSON.stringify(seen));
  return result;
}

function stampOf({ path, stats }: InstalledFile): Stamp {
  return [path, stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino];
}

function fits(stamp: Stamp, stats: Stats | undefined): boolean {
  return stats?.size === stamp[1] && stats.mtimeMs === stamp[2] && stats.ctimeMs === stamp[3] && stats.ino === stamp[4];
}
