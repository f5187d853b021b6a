import { readlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { readFolder, statOf } from '../../files/read.ts';
import type { Swap } from '../../install/transaction.ts';
import { expectedFingerprint, fingerprintOf } from '../../project/installed-files.ts';
import { isPinned, type LockEntry } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import { rehash } from '../../project/status.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { isLitter } from '../../skill/paths.ts';

/** An entry of the account's lock also lists the links that were made for it. No others are ever touched. */
export type AccountEntry = LockEntry & { links?: string[] };

/** The one swap that replaces the whole account folder, unless it is right already, and the names in it that hold edits. */
export function folderSwap(
  folder: string,
  lock: Lock,
  bundles: ReadonlyMap<string, Bundle>,
): { swaps: Swap[]; edited: string[] } {
  const present = readFolder(folder)
    .filter(({ name }) => !isLitter(name))
    .map((entry) => {
      const [bundle, earlier] = [bundles.get(entry.name), lock.skills.get(entry.name)];
      const found = entry.isDirectory() ? rehash(join(folder, entry.name)) : '';
      const isWanted = bundle !== undefined && found === fingerprintOf(bundle.files);
      return { name: entry.name, isWanted, isOld: isPinned(earlier) && found === expectedFingerprint(earlier) };
    });
  if (present.length === bundles.size && present.every(({ isWanted }) => isWanted)) return { swaps: [], edited: [] };

  const edited = present.filter(({ isWanted, isOld }) => !isWanted && !isOld).map(({ name }) => name);
  const files = [...bundles].flatMap(([name, bundle]) =>
    bundle.files.map((file) => ({ ...file, path: `${name}/${file.path}` })),
  );
  const stats = statOf(folder);
  const put = files.length > 0 ? { files, fingerprint: fingerprintOf(files) } : undefined;
  // The server may have been restored from a backup, so that this is the last copy.
  const keep = present.some(({ isWanted }) => !isWanted) || stats?.isDirectory() === false;
  return { swaps: [{ path: folder, put, occupied: stats !== undefined, keep }], edited };
}

export interface LinkPlan {
  swaps: Swap[];
  links: string[];
  /** Wanted paths where something else stands. Even an identical copy is someone's own, and outlives the account's. */
  taken: string[];
}

/** Makes one skill's links stand at the wanted paths and nowhere else. Without `next`, the skill is gone. */
export function linkSwaps(
  copy: string,
  earlier: AccountEntry | undefined,
  next?: { bundle: Bundle; paths: string[] },
): LinkPlan {
  const plan: LinkPlan = { swaps: [], links: [], taken: [] };
  const made = earlier?.links ?? [];
  const fingerprint = next && fingerprintOf(next.bundle.files);
  for (const path of new Set([...(next?.paths ?? []), ...made])) {
    const stats = statOf(path);
    const isLinked = stats?.isSymbolicLink() && resolve(dirname(path), readlinkSync(path)) === copy;
    // On a disk without links, a copy was put in the link's place.
    const isStandIn = () => stats?.isDirectory() && isPinned(earlier) && rehash(path) === expectedFingerprint(earlier);
    const isOurs = made.includes(path) && (isLinked || isStandIn());

    if (!next?.paths.includes(path)) {
      if (isOurs) plan.swaps.push({ path, occupied: true, keep: !isLinked });
    } else if (stats && !isOurs && !isLinked) plan.taken.push(path);
    else {
      plan.links.push(path);
      if (isLinked || (isOurs && rehash(path) === fingerprint)) continue;
      const put = { files: next.bundle.files, fingerprint: fingerprint!, link: relative(dirname(path), copy) };
      plan.swaps.push({ path, put, occupied: stats !== undefined, keep: stats !== undefined });
    }
  }
  return plan;
}
