import { join } from 'node:path';
import { unless } from '../error.ts';
import { sha256 } from '../files/hash.ts';
import { readBytes, statOf } from '../files/read.ts';
import { textOf } from '../files/text-of.ts';
import { compareFiles, digestOf, type FileChange, type FileHash } from '../skill/digest.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { cachedBytecode, inPythonCache, isLitter, provenanceName } from '../skill/paths.ts';
import { entriesBelow, hashInstalled, type InstalledFile } from './installed-files.ts';
import type { Pin, PinnedEntry } from './lock-entry.ts';

const nameLine = /^name:.*/m;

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
  const present = filesToGuessFrom(folder, entry);
  if (present.length === 0) return entry;
  const all = hashInstalled(folder, present);
  const counted = all.filter(({ path }) => !isLitter(path));
  const guesses = [all, all.filter(({ path }) => !cachedBytecode.test(path)), counted];
  const manifests = sourceManifestHashes(folder, entry, all);
  const isSource = (files: FileHash[]) =>
    manifests.some(
      (hash) =>
        digestOf(files.map((file) => (file.path === manifestName ? { ...file, sha256: hash } : file))) === entry.digest,
    );
  // A renamed copy's `name` is compared by the lock's digest of all but the litter.
  const isAsInstalled = [counted, counted.filter(({ path }) => !inPythonCache.test(path))].some(
    (files) => digestOf(files) === entry.installedDigest,
  );
  const shipped = isAsInstalled ? guesses.find(isSource) : undefined;
  return shipped ? { ...entry, installedDigest: digestOf(counted), shippedLitter: shippedLitterOf(shipped) } : entry;
}

/** Whether a copy holds litter that may have been shipped, and only the source's files can tell. */
export function hasUnlistedLitter(folder: string, entry: PinnedEntry): boolean {
  return filesToGuessFrom(folder, entry).length > 0 && withLitterListed(folder, entry) === entry;
}

/** All of a copy's files, if its entry may hide shipped litter and the copy has any. */
function filesToGuessFrom(folder: string, { installedDigest, shippedLitter }: PinnedEntry): InstalledFile[] {
  if (!installedDigest || shippedLitter || !statOf(`${folder}/`)) return [];
  const files = entriesBelow(folder).filter(({ path, stats }) => !stats.isDirectory() && path !== provenanceName);
  return files.some(({ path }) => isLitter(path) || inPythonCache.test(path)) ? files : [];
}

/** What a copy's SKILL.md may hash to in the source. `--as` rewrote one line, which YAML spells in three usual ways. */
function sourceManifestHashes(folder: string, { originalName }: PinnedEntry, files: readonly FileHash[]): string[] {
  if (!originalName) return files.flatMap((file) => (file.path === manifestName ? file.sha256 : []));
  const path = join(folder, manifestName);
  const text = statOf(path)?.isFile() ? unless(['EACCES'], () => textOf(readBytes(path))) : undefined;
  return ['', '"', "'"].map((quote) =>
    sha256((text ?? '').replace(nameLine, () => `name: ${quote}${originalName}${quote}`)),
  );
}
