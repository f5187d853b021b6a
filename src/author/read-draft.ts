import { join, relative } from 'node:path';
import { realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import { treeWithout } from '../skill/tree/filtered-tree.ts';
import { folderTree } from '../skill/tree/folder-tree.ts';
import { readBundle } from '../skill/tree/read-bundle.ts';
import type { TreeEntry } from '../skill/tree/tree.ts';
import { listSome } from '../text/wording.ts';
import { ignoredPaths, type IgnoredPaths } from './ignored-paths.ts';

export interface DraftOptions {
  /** A folder that is no part of the skill, with links resolved. */
  output?: string;
  /** For one of many skills, so that git is asked once for them all. */
  ignoredIn?: IgnoredPaths;
}

/** The files of a skill that may leave this machine: not those that git ignores, nor the folder `output`. */
export async function readDraft(
  context: Context,
  folder: string,
  { output, ignoredIn = ignoredPaths(context, [folder]) }: DraftOptions = {},
): Promise<Bundle> {
  const ignored = await ignoredIn(folder);
  const root = realPath(folder);
  const left = new Set<string>();
  const bundle = await readWithout(folder, ({ path, name }) => {
    if (join(root, path) === output || name === '__pycache__') return true;
    if (ignored(path)) left.add(path);
    return left.has(path);
  });
  if (left.size > 0)
    context.warn(`${relative(context.cwd, folder) || '.'}: left out what git ignores: ${listSome([...left], 4)}`);
  return bundle;
}

export function readWithout(folder: string, unwanted: (entry: TreeEntry) => boolean): Promise<Bundle> {
  const tree = treeWithout(folderTree(folder), unwanted);
  return readBundle(tree, tree.root, { skipLitter: true });
}
