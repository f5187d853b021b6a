import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { exclusively } from '../files/exclusively.ts';
import { readFolder, readText, statOf } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { scannerVersion } from '../vet/scanner-version.ts';

export interface CacheUse {
  path: string;
  bytes: number;
  parts: { name: string; entries: number; bytes: number }[];
  repositories: { url: string; bytes: number; lastUsed: string }[];
}

export interface PruneCacheOptions {
  /** Keep what was used or written within this many days. The default is 30, and 0 empties the cache. */
  olderThanDays?: number;
  dryRun?: boolean;
}

/** All that the cache writes. With the XDG variables on one folder, keys, databases and backups lie beside these. */
const cacheParts = [
  'compiled',
  'content',
  'downloads',
  'git',
  'listings',
  'reports',
  'searches',
  'status',
  'unpacked',
  'use',
];

const dayMs = 24 * 60 * 60 * 1000;

interface Item {
  part: string;
  path: string;
  bytes: number;
  usedAt: number;
}

export function showCache(context: Context): CacheUse {
  const items = itemsOf(context);
  const parts = [...new Set(items.map(({ part }) => part))].sort().map((name) => {
    const own = items.filter(({ part }) => part === name);
    return { name, entries: own.length, bytes: sizeOf(own) };
  });
  const repositories = items.flatMap(({ part, path, bytes, usedAt }) => {
    const url = part === 'git' ? readText(join(path, 'url')) : undefined;
    return url ? [{ url, bytes, lastUsed: new Date(usedAt).toISOString() }] : [];
  });
  return { path: context.folders.cache, bytes: sizeOf(items), parts, repositories };
}

/** Deletes what has not been used for a while, and reports made by other versions of the scanner. */
export async function pruneCache(
  context: Context,
  { olderThanDays = 30, dryRun }: PruneCacheOptions = {},
): Promise<{ entries: number; bytes: number }> {
  const limit = olderThanDays === 0 ? Infinity : Date.now() - olderThanDays * dayMs;
  const stale = itemsOf(context).filter(
    ({ part, path, usedAt }) => usedAt < limit || (part === 'reports' && !path.includes(scannerVersion)),
  );
  for (const { part, path } of dryRun ? [] : stale) {
    context.progress(`Pruning ${part}`);
    const erase = () => rmSync(path, { recursive: true, force: true });
    if (part === 'git') await exclusively(`${path}.claims`, erase);
    else erase();
  }
  return { entries: stale.length, bytes: sizeOf(stale) };
}

function itemsOf({ folders }: Context): Item[] {
  const inside = (folder: string) => readFolder(folder).map(({ name }) => join(folder, name));
  // A link leads to somebody else's files.
  const isRealFolder = (path: string) => statOf(path)?.isDirectory();
  return cacheParts.flatMap((part) => {
    if (!isRealFolder(join(folders.cache, part))) return [];
    const paths = inside(join(folders.cache, part)).filter((path) => !path.endsWith('.claims'));
    return (part === 'reports' ? paths.filter(isRealFolder).flatMap(inside) : paths).map((path) => ({
      part,
      path,
      ...measure(path),
    }));
  });
}

function measure(path: string): Pick<Item, 'bytes' | 'usedAt'> {
  const stats = statOf(path);
  if (!stats?.isDirectory())
    return { bytes: stats?.size ?? 0, usedAt: Math.max(stats?.mtimeMs ?? 0, stats?.atimeMs ?? 0) };
  // Listing the cache reads each repository's `url`, which is no use of it.
  const children = readFolder(path)
    .filter(({ name }) => name !== 'url')
    .map(({ name }) => measure(join(path, name)));
  return { bytes: sizeOf(children), usedAt: children.reduce((latest, { usedAt }) => Math.max(latest, usedAt), 0) };
}

function sizeOf(items: readonly { bytes: number }[]): number {
  return items.reduce((sum, { bytes }) => sum + bytes, 0);
}
