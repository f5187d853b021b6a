import type { Tree, TreeEntry } from './tree.ts';

/** A tree without some of its entries, or anything below them. */
export function treeWithout(tree: Tree, unwanted: (entry: TreeEntry) => boolean): Tree {
  const listings = new WeakMap<TreeEntry[], TreeEntry[]>();
  const filtered = (all: TreeEntry[]) =>
    listings.get(all) ??
    listings
      .set(
        all,
        all.filter((entry) => !unwanted(entry)),
      )
      .get(all)!;
  return { ...tree, list: async (folders) => (await tree.list(folders)).map(filtered) };
}
