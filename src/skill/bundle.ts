/**
 * A skill on its way to disk, by type:
 *
 *   Source        where it is, as typed or locked                sources/source.ts
 *   Offer         one skill of an opened source, not yet read    sources/source.ts
 *   Bundle        its files in memory, with their digest         here
 *   SourcedSkill  a Bundle with its Origin, such as a commit     sources/source.ts
 *   Candidate     that, with its name and Targets in a Scope     install/plan/candidate.ts
 *   Review        its Report, and the Grant to be approved       install/review.ts
 *   PinnedEntry   Origin, digests, Targets and Grant, as locked  project/lock-entry.ts
 *   LockChange    the step from one entry to the next            install/plan/plan.ts
 *   SkillPlan     the Swaps and Conflicts of that step on disk   install/plan/plan.ts
 *   Receipt       what then stands on this machine               install/transaction/receipts.ts
 */
import { sha256 } from '../files/hash.ts';
import { byteOrder } from '../text/order.ts';
import { digestOf, type FileHash } from './digest.ts';
import { isManifestName, manifestName, parseManifest, type Manifest } from './manifest/manifest.ts';
import { assertSafePaths, provenanceName } from './paths.ts';

export interface SkillFile {
  /** Relative to the skill, with forward slashes. */
  path: string;
  bytes: Uint8Array;
  executable: boolean;
  /** Only on a file of the user's own that nobody else may read, so that its copy is no more open. */
  isPrivate?: boolean;
}

export interface BundleFile extends SkillFile, FileHash {}

/** Something in the source that is not a plain file of the bundle. */
export interface Oddity {
  path: string;
  /**
   * `copied-link`: a link whose target's content is in the bundle under this path.
   * `escaping-link`: a link that leaves the source, loops or leads nowhere; never read.
   * `skipped-link`: a link left out because the caller follows none.
   * `submodule` and `special` (a socket, pipe or device): left out.
   * `provenance`: the source's own `.skillmoat.json`, dropped.
   */
  kind: 'copied-link' | 'escaping-link' | 'skipped-link' | 'submodule' | 'special' | 'provenance';
  target?: string;
}

/** One skill's files in memory. Scanning, hashing, installing and uploading all take the same one. */
export interface Bundle {
  /** In byte order of path. */
  files: readonly BundleFile[];
  oddities: readonly Oddity[];
  digest: string;
}

const manifests = new WeakMap<Uint8Array, Manifest>();

/** Its SKILL.md, parsed once for all who ask. */
export function manifestOf(bundle: Bundle): Readonly<Manifest> {
  return manifestIn(manifestBytes(bundle));
}

export function manifestIn(bytes: Uint8Array): Readonly<Manifest> {
  if (!manifests.has(bytes)) manifests.set(bytes, parseManifest(bytes));
  return manifests.get(bytes)!;
}

/** Hashes and checks a skill's files. The manifest becomes `SKILL.md`, the only spelling that agents load. */
export function createBundle(input: readonly SkillFile[], oddities: readonly Oddity[] = []): Bundle {
  const spelledRight = input.some((file) => file.path === manifestName);
  const files = input
    .filter((file) => file.path !== provenanceName)
    .map(({ path, bytes, executable, isPrivate }) => ({
      path: !spelledRight && isManifestName(path) ? manifestName : path,
      bytes,
      executable,
      sha256: sha256(bytes),
      ...(isPrivate && { isPrivate }),
    }))
    .sort((a, b) => byteOrder(a.path, b.path));
  assertSafePaths(files.map((file) => file.path));
  const dropped: Oddity[] = files.length < input.length ? [{ path: provenanceName, kind: 'provenance' }] : [];
  return { files, oddities: [...oddities, ...dropped], digest: digestOf(files) };
}

export function fileOf(bundle: Bundle, path: string): BundleFile | undefined {
  return bundle.files.find((file) => file.path === path);
}

/** The bytes of SKILL.md; none if the bundle has no such file. */
export function manifestBytes(bundle: Bundle): Uint8Array {
  return fileOf(bundle, manifestName)?.bytes ?? new Uint8Array();
}
