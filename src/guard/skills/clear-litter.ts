import { readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '../../error.ts';
import { alteredLitter, withLitterListed } from '../../project/litter.ts';
import type { PinnedEntry } from '../../project/lock-entry.ts';
import { cachedBytecode, isLitter } from '../../skill/paths.ts';
import { childPath } from '../../skill/tree/tree.ts';

/**
 * Deletes bytecode, which Python would run in place of the source that was reviewed, and Finder's files. What the skill
 * ships stays, except bytecode that is no longer as shipped: Python rewrites it at its first use.
 */
export function clearLitter(folder: string, entry?: PinnedEntry): void {
  const shipped = entry && withLitterListed(folder, entry).shippedLitter;
  const rewritten = alteredLitter(folder, shipped).filter((path) => cachedBytecode.test(path));
  const stays = (path: string) => shipped?.[path] !== undefined && !rewritten.includes(path);
  const clear = (inner: string) => {
    for (const found of readdirSync(join(folder, inner), { withFileTypes: true })) {
      const path = childPath(inner, found.name);
      if (!found.isDirectory()) {
        // Python would follow a link in place of its cache.
        const isLinkedCache = found.isSymbolicLink() && found.name === '__pycache__';
        if (isLinkedCache || (isLitter(path) && !stays(path))) rmSync(join(folder, path), { force: true });
      } else if (found.name !== 'node_modules' && found.name !== '.git') {
        clear(path);
        if (found.name === '__pycache__')
          unless(['ENOTEMPTY', 'EEXIST', 'ENOENT'], () => rmdirSync(join(folder, path)));
      }
    }
  };
  clear('');
}
