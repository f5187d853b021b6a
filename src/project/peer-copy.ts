import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '../error.ts';
import { statOf } from '../files/read.ts';
import { treeIdOf } from '../git/object-id.ts';
import type { Bundle } from '../skill/bundle.ts';
import { compareFiles } from '../skill/digest.ts';
import { folderName } from '../skill/names.ts';
import { isLitter } from '../skill/paths.ts';
import { computedHashOf } from '../sources/computed-hash.ts';
import { hashInstalled, listInstalled } from './installed-files.ts';
import type { LockEntry } from './lock-entry.ts';
import type { Placements } from './placements.ts';

/** What the `skills` CLI leaves out of a copy. */
export const droppedByPeer = /(^|\/)(metadata\.json$|__pypackages__\/|__pycache__\/)/;

/** Whether a folder holds a bundle's bytes, whole or as the `skills` CLI copies them. Its downloads lose execute bits. */
export function isPeerCopy(folder: string, { files }: Bundle): boolean {
  const changes = compareFiles(files, hashInstalled(folder));
  return changes.every(
    ({ path, change }) => change === 'mode' || (change === 'removed' && (droppedByPeer.test(path) || isLitter(path))),
  );
}

const unhashedByPeer = /(^|\/)(node_modules|\.git)\//;

/** Whether a folder is what an unpinned entry's hash describes. That hash skips links and `node_modules`, so those rule it out. */
export function matchesPeerHash(folder: string, { computedHash, skillFolderHash }: LockEntry): boolean {
  const files = listInstalled(folder);
  if (files.some(({ path, stats }) => !stats.isFile() || unhashedByPeer.test(path))) return false;
  const read = unless(['EACCES'], () =>
    files.map(({ path, stats }) => ({
      path,
      bytes: readFileSync(join(folder, path)),
      executable: (stats.mode & 0o100) !== 0,
    })),
  );
  if (!read) return false;
  const hash = computedHash ?? skillFolderHash;
  // For the user's skills from GitHub, it records the folder's git tree.
  return hash === (hash?.length === 40 ? treeIdOf(read) : computedHashOf(read));
}

/** An unpinned entry names no agents, so this finds where a skill stands and who reads it there. */
export function findOnDisk(
  placements: Placements,
  name: string,
): { path: string; isLink: boolean; agents: string[] }[] {
  return [...placements.everyFolder()].flatMap(([folder, readers]) => {
    const path = join(folder, folderName(name));
    const stats = statOf(path);
    // A project's `skills/` is OpenClaw's folder, but far more often holds the author's own skills.
    const isAuthors =
      readers[0]?.projectFolder === 'skills' && placements.scope.kind === 'project' && !stats?.isSymbolicLink();
    return stats && !isAuthors
      ? [
          {
            path: join(placements.resolve(folder), folderName(name)),
            isLink: stats.isSymbolicLink(),
            agents: readers.map(({ id }) => id),
          },
        ]
      : [];
  });
}
