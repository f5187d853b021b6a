import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unless, ignoring } from '../error.ts';
import { readFolder } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { foldersUpToGitRoot, projectLockName } from '../settings/project-root.ts';
import { sortedUnique } from '../text/order.ts';

/** A lock in such a folder came with a skill or a dependency. */
const foreignFolder = /(^|\/)(\.[^/]+|node_modules)\//;
/** Reading this many takes less than starting git. */
const foldersQuickerThanGit = 100;

/**
 * The folders below a project that have a lock of their own, less those that git ignores. Outside a repository the
 * folder may be anything, such as the home, so the search ends after `mostFolders`.
 */
export async function nestedProjects(context: Context, root: string, mostFolders = Infinity): Promise<string[]> {
  const glance = locksOnDisk(root, foldersQuickerThanGit);
  if (glance.isWhole && glance.locks.every((path) => path === projectLockName)) return [];
  const locks = (await locksInRepository(context, root)) ?? locksOnDisk(root, mostFolders).locks;
  const own = locks.filter((path) => path !== projectLockName && !foreignFolder.test(path));
  return sortedUnique(
    own
      .map((path) => join(root, path))
      .filter(existsSync)
      .map(dirname),
  );
}

async function locksInRepository({ env, home }: Context, root: string): Promise<string[] | undefined> {
  if (!existsSync(join(foldersUpToGitRoot({ cwd: root, home }).at(-1)!, '.git'))) return undefined;
  const { localTimeoutMs, tryGit } = await import('../git/git.ts');
  const words = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', `*/${projectLockName}`];
  const listed = await tryGit(words, { cwd: root, env, timeoutMs: localTimeoutMs }).catch(ignoring('git_missing'));
  return listed?.code === 0 ? listed.stdout.toString().split('\0').filter(Boolean) : undefined;
}

function locksOnDisk(root: string, mostFolders: number): { locks: string[]; isWhole: boolean } {
  const [folders, locks] = [[''], [] as string[]];
  for (let index = 0; index < Math.min(folders.length, mostFolders); index++) {
    for (const entry of unless(['EACCES', 'EPERM'], () => readFolder(join(root, folders[index]!))) ?? []) {
      const path = folders[index] + entry.name;
      if (entry.name === projectLockName) locks.push(path);
      else if (entry.isDirectory() && !foreignFolder.test(`${path}/`)) folders.push(`${path}/`);
    }
  }
  return { locks, isWhole: folders.length <= mostFolders };
}
