import { createHash } from 'node:crypto';
import { closeSync, lstatSync, openSync, readdirSync, readFileSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { basename } from 'node:path';
import { unless } from '../error.ts';
import { sha256 } from '../files/hash.ts';
import { digestOf, executablesOf, type FileHash } from '../skill/digest.ts';
import { isLitter, provenanceName } from '../skill/paths.ts';
import type { PinnedEntry } from './lock-entry.ts';

/** Windows has no execute bit. */
export const keepsModes = process.platform !== 'win32';

export interface InstalledFile {
  path: string;
  stats: Stats;
  /** A folder that could not be listed. */
  isUnreadable?: boolean;
}

/** Everything in an installed skill's folder but litter and our provenance file. Links inside it are not followed. */
export function listInstalled(folder: string): InstalledFile[] {
  return entriesBelow(folder).filter(isCounted);
}

export function isCounted({ path, stats, isUnreadable = false }: InstalledFile): boolean {
  return (isUnreadable || !stats.isDirectory()) && path !== provenanceName && !isLitter(path);
}

/** Every file and folder, litter included. A folder that cannot be read stands for its files, unless it is Python's cache. */
export function entriesBelow(folder: string, prefix = ''): InstalledFile[] {
  const visit = (name: string): InstalledFile[] => {
    const path = prefix + name;
    const stats = lstatSync(`${folder}/${path}`, { throwIfNoEntry: false });
    return stats ? [{ path, stats }, ...(stats.isDirectory() ? entriesBelow(folder, `${path}/`) : [])] : [];
  };
  const entries = unless(['EACCES'], () => readdirSync(`${folder}/${prefix}`).flatMap(visit));
  if (entries || basename(prefix) === '__pycache__') return entries ?? [];
  return [{ path: prefix, stats: lstatSync(`${folder}/${prefix}`), isUnreadable: true }];
}

/** A link, device or unreadable file gets a hash that no file can have, so it always counts as a change. */
export function hashInstalled(folder: string, files = listInstalled(folder)): FileHash[] {
  return files.map(({ path, stats }) => {
    const full = `${folder}/${path}`;
    const hash = stats.isFile()
      ? (unless(['EACCES'], () => hashFile(full, stats.size)) ?? 'unreadable')
      : `not a file: ${stats.isSymbolicLink() ? readlinkSync(full) : ''}`;
    return { path, sha256: hash, executable: isExecutable({ stats }) };
  });
}

export function isExecutable({ stats }: Pick<InstalledFile, 'stats'>): boolean {
  return keepsModes && stats.isFile() && (stats.mode & 0o100) !== 0;
}

/** A copy's digest and execute bits in one string. Two copies are the same skill exactly if these are equal. */
export function fingerprintOf(files: readonly FileHash[]): string {
  const counted = files.filter(({ path }) => !isLitter(path));
  return fingerprint(digestOf(counted), executablesOf(counted));
}

/** The fingerprint that an unedited copy of this entry has. */
export function expectedFingerprint(entry: PinnedEntry, isReduced = false): string {
  return fingerprint(
    (isReduced && entry.eveDigest) || (entry.installedDigest ?? entry.digest),
    (entry.executables ?? []).filter((path) => !isLitter(path)),
  );
}

function fingerprint(digest: string, executables: string[]): string {
  return keepsModes ? [digest, ...executables].join('\n') : digest;
}

function hashFile(path: string, size: number): string {
  const chunkSize = 8 * 1024 ** 2;
  if (size <= chunkSize) return sha256(readFileSync(path));
  const [hash, chunk, descriptor] = [createHash('sha256'), Buffer.allocUnsafe(chunkSize), openSync(path, 'r')];
  try {
    for (let length; (length = readSync(descriptor, chunk)) > 0;) hash.update(chunk.subarray(0, length));
    return hash.digest('hex');
  } finally {
    closeSync(descriptor);
  }
}
