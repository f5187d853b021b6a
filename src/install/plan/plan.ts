import { readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { realPath, statOf } from '../../files/read.ts';
import { asCheckedOut } from '../../project/checked-out.ts';
import { entriesBelow, expectedFingerprint, fingerprintOf } from '../../project/installed-files.ts';
import { readCopy } from '../../project/installed-packages.ts';
import { isLinkAsText, type TakesCopy } from '../../project/link-stand-ins.ts';
import { alteredLitter, shippedLitterOf, withLitterListed } from '../../project/litter.ts';
import { isPinned, sourceFolder, type LockEntry, type PinnedEntry } from '../../project/lock-entry.ts';
import { findOnDisk, isPeerCopy, matchesPeerHash } from '../../project/peer-copy.ts';
import type { Placement, Placements } from '../../project/placements.ts';
import { isFolder, rehash } from '../../project/status.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { isWithin } from '../../skill/tree/tree.ts';
import type { Receipt } from '../transaction/receipts.ts';
import type { Swap } from '../transaction/transaction.ts';
import { copyOf, type Candidate } from './candidate.ts';
import { isConvertedCopy } from './converted-copy.ts';

/** One skill's step from what the lock says now to what it will say. Without `next`, the skill is removed. */
export interface LockChange {
  name: string;
  earlier: LockEntry | undefined;
  next?: { candidate: Candidate; entry: PinnedEntry };
  /** Further paths to empty: the places of a skill that no lock knows. */
  strays?: string[];
  /** Only agents are taken away, so the places that stay are left as they are, edited or not. */
  narrowing?: boolean;
}

/** Someone's work that a change would replace or delete. */
export interface Conflict {
  name: string;
  path: string;
  kind: 'edited' | 'hand-written';
}

export interface SkillPlan {
  swaps: Swap[];
  conflicts: Conflict[];
  receipt: Receipt | undefined;
  /** Set if one of the places is the very folder that the skill came from. That stays its author's. */
  home?: string;
}

/**
 * Compares a change with the disk. Only a copy that is known to be unedited, or our own link, goes without a
 * conflict. `liveLinks` are those that `add --link` made under this name.
 */
export function planChange(
  placements: Placements,
  takesCopy: TakesCopy,
  { name, earlier, next, strays = [], narrowing }: LockChange,
  receipt: Receipt | undefined,
  liveLinks: readonly string[] = [],
): SkillPlan {
  const wanted = next ? placements.planned(name, next.entry) : [];
  const contents = wanted.map((placement) =>
    contentOf(next!.candidate, takesCopy(placement, earlier) ? { ...placement, link: undefined } : placement),
  );
  const known = new Set([
    ...(receipt?.fingerprints ?? []),
    ...(isPinned(earlier) ? [expectedFingerprint(earlier), expectedFingerprint(earlier, true)] : []),
    ...contents.map(({ fingerprint }) => fingerprint),
  ]);
  const merged = next?.candidate.merged;
  const isUnedited = (path: string, fingerprint: string) =>
    known.has(fingerprint) ||
    (isPinned(earlier) && fingerprint === expectedFingerprint(asCheckedOut(path, withLitterListed(path, earlier)))) ||
    (!isPinned(earlier) &&
      ((next && isPeerCopy(path, next.candidate.skill.bundle)) || (earlier && matchesPeerHash(path, earlier))));

  // A copy that the receipt describes may be older than the lock's entry.
  const shippedLitter = (path: string, fingerprint: string) => {
    if (receipt?.entry && receipt.entry.digest !== earlier?.digest && receipt.fingerprints.includes(fingerprint))
      return receipt.entry.shippedLitter;
    if (!isPinned(earlier)) return undefined;
    return next?.entry.digest === earlier.digest
      ? shippedLitterOf(next.candidate.skill.bundle.files)
      : withLitterListed(path, earlier).shippedLitter;
  };

  const home = sourceFolder(placements.scope, next?.entry ?? earlier);
  assertOutsideSource(name, home, wanted);

  const plan: SkillPlan = { swaps: [], conflicts: [], receipt: undefined };
  const swapFor = (path: string, put: Swap['put']): Swap | undefined => {
    const stats = statOf(path);
    if (!stats) return put && { path, put, occupied: false };
    const isLink = stats.isSymbolicLink();
    if (liveLinks.includes(path)) return { path, put, occupied: true };
    const shared = join(placements.sharedFolder, basename(path));
    // The `skills` CLI links into node_modules, where an upgrade would change the skill unreviewed.
    if (isLink && earlier?.sourceType === 'node_modules' && !isPinned(earlier)) return { path, put, occupied: true };
    if (isLinkTo(path, shared, isLink)) return put?.link && isLink ? undefined : { path, put, occupied: true };

    const { fingerprint = '', packages = [] } = isFolder(path) ? readCopy(path, (found) => known.has(found)) : {};
    const isTampered = fingerprint !== '' && alteredLitter(path, shippedLitter(path, fingerprint)).length > 0;
    // A link of the user's own to an identical copy serves as well as ours.
    const isInPlace = fingerprint === put?.fingerprint || (merged?.addsNothing && fingerprint === merged.from);
    if (put && isInPlace && !isTampered && (!put.link || isLink) && !next?.candidate.extraFiles) return undefined;
    const isSafe = path !== home && stats.isDirectory() && !isTampered && isUnedited(path, fingerprint);
    if (!isSafe && placements.scope.isAccount && path !== shared) return undefined;
    const isConverted = () =>
      put && earlier && path !== home && stats.isDirectory() && isConvertedCopy(path, put.files);
    if (!isSafe && fingerprint !== merged?.from && !isConverted())
      plan.conflicts.push({ name, path, kind: earlier || receipt ? 'edited' : 'hand-written' });
    const isOutgoing = isSafe && contents.every((content) => content.fingerprint !== fingerprint);
    const ships = (inner: string) => put?.files.some((file) => isWithin(inner, file.path));
    const carried = put && !put.link ? packages.filter((inner) => !ships(inner)) : [];
    const losesPackages = carried.length < packages.length;
    const carry = [...(merged && stats.isDirectory() ? repositoriesIn(path) : []), ...carried];
    return {
      path,
      put,
      occupied: true,
      keep: !isSafe || losesPackages,
      carry,
      isOutgoing: isOutgoing && !losesPackages,
    };
  };
  const visit = (path: string, put: Swap['put']) => {
    if (path === home && (!put || (isFolder(path) && rehash(path) === put.fingerprint))) {
      plan.home = home;
      return;
    }
    const swap = swapFor(path, put);
    if (swap) plan.swaps.push(swap);
  };

  wanted.forEach(({ path }, index) => {
    if (!narrowing || !statOf(path)) visit(path, contents[index]);
  });
  const before = isPinned(earlier) ? placements.of(name, earlier) : earlier ? findOnDisk(placements, name) : [];
  const paths = wanted.map(({ path }) => path);
  // A folder may have become a link to another since the receipt was written.
  const recorded = (receipt?.paths ?? []).map((path) => join(placements.resolve(dirname(path)), basename(path)));
  for (const path of new Set([
    ...before.map((placement) => placement.path),
    ...recorded,
    ...strays,
    ...(next ? liveLinks : []),
  ]))
    if (!paths.includes(path)) visit(path, undefined);

  if (next)
    plan.receipt = {
      entry: next.entry,
      paths: paths.filter((path) => path !== home),
      fingerprints: (narrowing && receipt?.fingerprints) || [
        ...new Set([
          expectedFingerprint(next.entry),
          expectedFingerprint(next.entry, true),
          ...(merged ? [] : contents.map(({ fingerprint }) => fingerprint)),
        ]),
      ],
    };
  return plan;
}

/** Where a copy is, or holds, a git repository of its user's. */
function repositoriesIn(folder: string): string[] {
  return entriesBelow(folder).flatMap(({ path }) => (basename(path) === '.git' ? path : []));
}

/** A skill that held its own copy would grow by one more with each update. */
export function assertOutsideSource(name: string, home: string | undefined, wanted: readonly Placement[]): void {
  const error = insideSourceError(name, home, wanted);
  if (error) throw error;
}

export function insideSourceError(
  name: string,
  home: string | undefined,
  wanted: readonly Placement[],
): SkillmoatError | undefined {
  const inside = home && wanted.find(({ path }) => path.startsWith(home + sep));
  if (!inside) return undefined;
  return new SkillmoatError('inside_source', `${name} would be installed inside its own source, at ${inside.path}`, {
    hint: `install it with -g or from another project, or move its files to skills/${basename(inside.path)}`,
  });
}

const fingerprints = new WeakMap<Bundle, string>();

function contentOf(candidate: Candidate, { link, isReduced }: Placement): NonNullable<Swap['put']> {
  const bundle = (!isReduced && candidate.merged?.bundle) || copyOf(candidate, isReduced);
  const fingerprint = fingerprints.get(bundle) ?? fingerprints.set(bundle, fingerprintOf(bundle.files)).get(bundle)!;
  return { files: candidate.extraFiles ? [...bundle.files, ...candidate.extraFiles] : bundle.files, fingerprint, link };
}

function isLinkTo(path: string, shared: string, isLink: boolean): boolean {
  if (path === shared) return false;
  if (!isLink) return isLinkAsText(path, shared);
  const destination = resolve(dirname(path), readlinkSync(path));
  return destination === shared || join(realPath(dirname(destination)), basename(destination)) === shared;
}
