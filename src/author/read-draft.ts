import { join, relative } from 'node:path';
import { realPath } from '../files/read.ts';
import { git, tryGit } from '../git/git.ts';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { treeWithout } from '../skill/tree/filtered-tree.ts';
import { folderTree } from '../skill/tree/folder-tree.ts';
import { readBundle } from '../skill/tree/read-bundle.ts';
import type { TreeEntry } from '../skill/tree/tree.ts';
import { listSome } from '../text/wording.ts';

/** The files of a skill that may leave this machine: not those that git ignores, nor the folder `output`. */
export async function readDraft(context: Context, folder: string, output?: string): Promise<Bundle> {
  const ignored = await ignoredPaths(context, folder);
  const root = realPath(folder);
  const left = new Set<string>();
  const bundle = await readWithout(folder, ({ path, name }) => {
    if (join(root, path) === output || name === '__pycache__') return true;
    if (ignored.has(path)) left.add(path);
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

async function ignoredPaths({ env }: Context, cwd: string): Promise<Set<string>> {
  const manifest = await tryGit(['check-ignore', '--quiet', manifestName], { cwd, env });
  // Where the whole skill is ignored, as build output is, the rules say nothing about its files.
  if (manifest.code === 0 || manifest.stderr.includes('not a git repository')) return new Set();
  const words = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  return new Set((await git(words, { cwd, env })).split(/\/?\0/));
}
