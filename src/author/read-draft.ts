import { join, relative } from 'node:path';
import { readText, realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import { outgoingFilter } from '../skill/outgoing.ts';
import { isLitter, provenanceName } from '../skill/paths.ts';
import { treeWithout } from '../skill/tree/filtered-tree.ts';
import { folderTree } from '../skill/tree/folder-tree.ts';
import { readBundle } from '../skill/tree/read-bundle.ts';
import type { TreeEntry } from '../skill/tree/tree.ts';
import { ignoredPaths, type IgnoredPaths } from '../sources/kinds/folder/ignored-paths.ts';
import { listSome } from '../text/wording.ts';

export interface DraftOptions {
  /** A folder that is no part of the skill, with links resolved. */
  output?: string;
  /** For one of many skills, so that git is asked once for them all. */
  ignoredIn?: IgnoredPaths;
}

/** The files of a skill that may leave this machine: not those that are ignored or private, nor the folder `output`. */
export async function readDraft(
  context: Context,
  folder: string,
  { output, ignoredIn = ignoredPaths(context, [folder]) }: DraftOptions = {},
): Promise<Bundle> {
  const { isIgnored, outer } = await ignoredIn(folder);
  const root = realPath(folder);
  const filter = outgoingFilter((path) => readText(join(root, path)), outer);
  const left = new Set<string>();
  const bundle = await readWithout(folder, ({ path, name, kind }) => {
    if (join(root, path) === output || name === '.git' || isLitter(path) || path === provenanceName) return true;
    if (isIgnored?.(path) || filter(kind === 'folder' ? `${path}/` : path)) left.add(path);
    return left.has(path);
  });
  if (left.size > 0)
    context.warn(
      `${relative(context.cwd, folder) || '.'}: left out what is private or git ignores: ${listSome([...left], 4)}`,
    );
  return bundle;
}

export function readWithout(folder: string, unwanted: (entry: TreeEntry) => boolean): Promise<Bundle> {
  const tree = treeWithout(folderTree(folder), unwanted);
  return readBundle(tree, tree.root, { skipLitter: true });
}
