import { basename } from 'node:path';
import { unless } from '../error.ts';
import { accountScope } from '../project/account-scope.ts';
import { alteredLitter, hasUnlistedLitter, shippedLitterOf } from '../project/litter.ts';
import { isPinned } from '../project/lock-entry.ts';
import { lockedName, readLock } from '../project/lock-file.ts';
import { globalScope, projectScope, type Scope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { createBundle, type Bundle, type BundleFile } from '../skill/bundle.ts';
import type { Limits } from '../skill/limits.ts';
import { cachedBytecode, finderFile } from '../skill/paths.ts';
import { folderTree } from '../skill/tree/folder-tree.ts';
import { readBundle } from '../skill/tree/read-bundle.ts';

/** A skill's folder without what using it left there. A file that its lock entry lists was shipped, and stays in. */
export async function readInUse(
  context: Context,
  folder: string,
  limits: Limits,
  isLeftByUse: (file: BundleFile) => boolean,
): Promise<Bundle> {
  const tree = folderTree(folder, { withFinderFiles: true });
  const bundle = await readBundle(tree, tree.root, { limits });
  if (!bundle.files.some(isLeftByUse)) return bundle;
  const scopes = [projectScope({ ...context, cwd: folder }), globalScope(context), accountScope(context)];
  const found = await Promise.all(scopes.map((scope) => shippedTest(context, scope, folder)));
  const kept = bundle.files.filter((file) => !isLeftByUse(file) || found.some((isShipped) => isShipped(file.path)));
  return createBundle(kept, bundle.oddities);
}

/**
 * Tells which files named like litter a scope's lock holds a copy to. An entry of release 0.1.0 lists none: there it is
 * those that were altered or, where the cache and source folder cannot tell since a scan asks no server, all.
 */
async function shippedTest(context: Context, scope: Scope, folder: string): Promise<(path: string) => boolean> {
  const lock = unless(['invalid_lock'], () => readLock(scope));
  const name = lock && lockedName(lock, basename(folder));
  const entry = name === undefined ? undefined : lock!.skills.get(name);
  if (!isPinned(entry) || !hasUnlistedLitter(folder, entry))
    return (path) => Object.hasOwn(entry?.shippedLitter ?? {}, path);
  const { lockedBundles } = await import('../install/plan/locked-bundles.ts');
  const [pinned] = await lockedBundles({ ...context, offline: true }, scope, [], [[name!, entry]]);
  const altered = pinned && alteredLitter(folder, shippedLitterOf(pinned.files));
  return (path) => altered?.includes(path) ?? true;
}

const finderSignature = Buffer.from('\0\0\0\x01Bud1');

export function isFinders({ path, bytes }: BundleFile): boolean {
  return finderFile.test(path) && finderSignature.equals(bytes.subarray(0, finderSignature.length));
}

/** Python checks its cache against the source's time and size. A file marked to be run without that check was planted. */
export function isPythons({ path, bytes }: BundleFile): boolean {
  return cachedBytecode.test(path) && bytes[4] === 0;
}
