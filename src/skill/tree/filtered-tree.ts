import type { Tree, TreeEntry } from './tree.ts';

/** A tree without some of its entries, or anything below them. */
export function treeWithout(tree: Tree, unwanted: (entry: TreeEntry) => boolean): Tree {
  return {
    ...tree,
    list: async (folders) => (await tree.list(folders)).map((entries) => entries.filter((entry) => !unwanted(entry))),
  };
}
