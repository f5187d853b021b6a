import { statOf } from '../files/read.ts';
import { compareFiles, digestOf, type FileChange, type FileHash } from '../skill/digest.ts';
import { cachedBytecode, isLitter, provenanceName } from '../skill/paths.ts';
import { entriesBelow, hashInstalled } from './installed-files.ts';
import type { Pin, PinnedEntry } from './lock-entry.ts';

/** The files of a skill that are named like litter, each with its hash. */
export function shippedLitterOf(files: readonly FileHash[]): Pin['shippedLitter'] {
  const litter = files.filter(({ path }) => isLitter(path));
  return litter.length > 0 ? Object.fromEntries(litter.map(({ path, sha256 }) => [path, sha256])) : undefined;
}

/**
 * The shipped files of that kind whose bytes differ in a copy. One that is gone can do no harm and is no edit: most
 * projects have git ignore these names, so a clone lacks them.
 */
export function alteredLitter(folder: string, shipped: Pin['shippedLitter']): string[] {
  if (!shipped) return [];
  const present = entriesBelow(folder).filter(({ path }) => Object.hasOwn(shipped, path));
  return hashInstalled(folder, present).flatMap(({ path, sha256 }) => (shipped[path] === sha256 ? [] : path));
}

/** How a copy differs from the files that were installed. */
export function changesIn(folder: string, installed: readonly FileHash[]): FileChange[] {
  const counted = installed.filter(({ path }) => !isLitter(path));
  return [
    ...compareFiles(counted, hashInstalled(folder)),
    ...alteredLitter(folder, shippedLitterOf(installed)).map((path): FileChange => ({ path, change: 'modified' })),
  ];
}

/**
 * An entry with the fields that today's install would give it. Release 0.1.0 left all of `__pycache__` out of
 * `installedDigest` and listed nothing, so the files behind `digest` are looked for in the copy.
 */
export function withLitterListed(folder: string, entry: PinnedEntry): PinnedEntry {
  if (!entry.installedDigest || entry.originalName || entry.shippedLitter || !statOf(`${folder}/`)) return entry;
  const present = entriesBelow(folder).filter(({ path, stats }) => !stats.isDirectory() && path !== provenanceName);
  const all = hashInstalled(folder, present);
  const counted = all.filter(({ path }) => !isLitter(path));
  const guesses = [all, all.filter(({ path }) => !cachedBytecode.test(path)), counted];
  const shipped = guesses.find((files) => digestOf(files) === entry.digest);
  return shipped ? { ...entry, installedDigest: digestOf(counted), shippedLitter: shippedLitterOf(shipped) } : entry;
}
