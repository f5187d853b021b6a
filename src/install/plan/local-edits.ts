import { isOwnersAlone } from '../../files/read.ts';
import type { Policy } from '../../policy/policy.ts';
import { entriesBelow, fingerprintOf } from '../../project/installed-files.ts';
import { readCopy } from '../../project/installed-packages.ts';
import { alteredLitter } from '../../project/litter.ts';
import { isPinned, sourceFolder, type PinnedEntry } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import type { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import { isFolder, placementStatuses, rehash } from '../../project/status.ts';
import type { Context } from '../../settings/context.ts';
import { readFolderBundle } from '../../skill/tree/read-bundle.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { listSome } from '../../text/wording.ts';
import { readReceipts } from '../transaction/receipts.ts';
import { copyOf, type Candidate } from './candidate.ts';
import { lockedBundles } from './locked-bundles.ts';

/** The candidate, with local edits merged in if asked; or why the skill must be left alone. */
export async function withLocalEdits(
  context: Context,
  placements: Placements,
  { scope, policy, lock }: { scope: Scope; policy: Policy; lock: Lock },
  candidate: Candidate,
  merge = false,
): Promise<Candidate | string> {
  const { name } = candidate;
  const entry = lock.skills.get(name);
  if (!isPinned(entry)) return candidate;
  const modified = placementStatuses(entry, placements.of(name, entry)).filter(
    ({ status, path }) => status === 'modified' && path !== sourceFolder(scope, entry),
  );
  const older = modified.length > 0 ? (readReceipts(scope).get(name)?.fingerprints ?? []) : [];
  const isOlderCopy = (path: string) =>
    isFolder(path) &&
    older.includes(readCopy(path, (found) => older.includes(found)).fingerprint) &&
    alteredLitter(path, entry.shippedLitter).length === 0;
  const edited = modified.filter(({ path }) => !isOlderCopy(path));
  if (edited.length === 0) return candidate;
  if (!merge)
    return 'it has local edits; pass --merge to combine them with the update, or --discard to replace them and keep a backup. `skillmoat patch` records them for good, apart from ignored and private files';
  return mergeInto(context, { scope, policy }, candidate, entry, edited);
}

async function mergeInto(
  context: Context,
  { scope, policy }: { scope: Scope; policy: Policy },
  candidate: Candidate,
  entry: PinnedEntry,
  edited: { path: string; isReduced?: boolean }[],
): Promise<Candidate | string> {
  const { name, skill } = candidate;
  const versions = new Set(
    edited.map(({ path, isReduced }) => (isFolder(path) && !isReduced ? rehash(path) : undefined)),
  );
  const [from] = versions;
  if (!from || versions.size > 1)
    return `its copies cannot be merged as one: ${listSome(edited.map(({ path }) => path))}`;
  const [bundle] = await lockedBundles(context, scope, policy, [[name, entry]]);
  if (!bundle) return 'its pinned version, which a merge starts from, can no longer be had';

  const local = await readFolderBundle(edited[0]!.path, { skipLitter: true, skipLinks: true });
  const uncarried = local.oddities.filter(({ kind }) => kind !== 'provenance').map(({ path }) => path);
  if (uncarried.length > 0) return `a merge keeps only plain files, not ${listSome(uncarried)}; nothing was touched`;
  const merged = await (
    await import('./merge.ts')
  ).mergeBundles(context, name, copyOf({ name, skill: { ...skill, bundle } }), local, copyOf(candidate));
  if ('conflicts' in merged)
    return `your edits conflict with the update in ${listSome(merged.conflicts)}; nothing was touched`;
  const hidden = privatePaths(edited[0]!.path);
  const files = merged.files.map((file) => (hidden.has(file.path) ? { ...file, isPrivate: true } : file));
  const addsNothing = fingerprintOf(files) === fingerprintOf(local.files);
  return { ...candidate, merged: { bundle: { ...merged, files }, from, addsNothing } };
}

/** The files that other users cannot read, by their own mode or that of a folder in the skill. */
function privatePaths(folder: string): Set<string> {
  const hidden = new Set<string>();
  for (const { path, stats } of entriesBelow(folder))
    if (isOwnersAlone(stats.mode) || hidden.has(parentPath(path))) hidden.add(path);
  return hidden;
}
