import { join, resolve, sep } from 'node:path';
import { realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot, foldersUpToGitRoot } from '../settings/project-root.ts';
import { matchesWildcard } from '../text/wildcard.ts';

const fromHome = /^~(?=[\\/]|$)/;

/** A relative path starts at the project or a folder of the repository above it, and stands for all that is below it. */
export function liesUnder(context: Context, pattern: string, folder: string): boolean {
  const path = pattern.replace(fromHome, () => context.home);
  return foldersUpToGitRoot({ ...context, cwd: findProjectRoot(context) }).some((start) =>
    matchesWildcard(join(realPath(resolve(start, path)), '*'), join(folder, sep)),
  );
}
