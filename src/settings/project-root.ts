import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath } from '../files/read.ts';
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
