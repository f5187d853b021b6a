import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside, realPath } from '../files/read.ts';
import type { Context } from './context.ts';

export const projectLockName = 'skills-lock.json';

/** The nearest folder with a lock between here and the git root, else the git root, else the working folder. */
export function findProjectRoot(context: Pick<Context, 'cwd' | 'home'>): string {
  const folders = foldersUpToGitRoot(context);
  return folders.find((folder) => existsSync(join(folder, projectLockName))) ?? folders.at(-1)!;
}

/** The working folder and its parents as far as the git root, nearest first. The search never climbs to the home folder. */
export function foldersUpToGitRoot(context: Pick<Context, 'cwd' | 'home'>): string[] {
  const start = realPath(context.cwd);
  const home = realPath(context.home);
  const folders = [];
  for (let folder = start; folder !== home; folder = dirname(folder)) {
    folders.push(folder);
    if (existsSync(join(folder, '.git'))) return folders;
    if (dirname(folder) === folder) break;
  }
  return [start];
}

/** The folders whose shared skills count here, nearest first: as far as the git root or, with none, all below the home folder. */
export function enclosingFolders(context: Pick<Context, 'cwd' | 'home'>): string[] {
  const folders = foldersUpToGitRoot(context);
  if (existsSync(join(folders.at(-1)!, '.git'))) return folders;
  const home = realPath(context.home);
  for (let above = dirname(folders[0]!); above !== home && isInside(home, above); above = dirname(above))
    folders.push(above);
  return folders;
}
