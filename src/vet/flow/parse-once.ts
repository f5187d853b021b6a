import { sha256 } from '../../files/hash.ts';
import { Recent } from '../recent.ts';
import type { Frame } from './frame.ts';

/** Syntax trees, weighed by the length of their source. Following one does not change it. */
const trees = new Recent<unknown>(600_000);
const shortestKept = 500;

/** A script is followed again for each way that it is started, and skills share scripts. */
export function parseOnce<Tree>(at: Frame, text: string, parse: (text: string) => Tree): Tree {
  // A tree holds slices of its source, so that of a short part would keep the whole file in memory.
  if (text.length < shortestKept || text.length < at.unit.text.length / 2) return parse(text);
  const key = `${at.language} ${sha256(text)}`;
  const known = trees.get(key) as Tree | undefined;
  const tree = known ?? parse(text);
  if (tree && !known) trees.add(key, tree, text.length);
  return tree;
}
