import { basename } from 'node:path';
import { unless } from '../error.ts';
import { accountScope } from '../project/account-scope.ts';
import { lockedName, readLock } from '../project/lock-file.ts';
import { globalScope, projectScope } from '../project/scope.ts';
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
  const shipped = scopes.flatMap((scope) => {
    const lock = unless(['invalid_lock'], () => readLock(scope));
    return Object.keys(lock?.skills.get(lockedName(lock, basename(folder)) ?? '')?.shippedLitter ?? {});
  });
  const kept = bundle.files.filter((file) => !isLeftByUse(file) || shipped.includes(file.path));
  return createBundle(kept, bundle.oddities);
}

const finderSignature = Buffer.from('\0\0\0\x01Bud1');

export function isFinders({ path, bytes }: BundleFile): boolean {
  return finderFile.test(path) && finderSignature.equals(bytes.subarray(0, finderSignature.length));
}

/** Python checks its cache against the source's time and size. A file marked to be run without that check was planted. */
export function isPythons({ path, bytes }: BundleFile): boolean {
  return cachedBytecode.test(path) && bytes[4] === 0;
}
