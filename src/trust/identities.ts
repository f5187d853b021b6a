import { digestOf, type FileHash } from '../skill/digest.ts';
import { signatureName } from '../skill/signature/signature.ts';
import type { LockedPatch } from '../sources/adapt/adaptation.ts';

export type HashedFiles = readonly Pick<FileHash, 'path' | 'sha256'>[];

/** The digests by which a team may know these files. Its copy of a signed skill can lack the signature. */
export function digestsOf(files: HashedFiles): string[] {
  const unsigned = files.filter(({ path }) => path !== signatureName);
  return [files, ...(unsigned.length < files.length ? [unsigned] : [])].map(digestOf);
}

/** A whole plugin's files as they were before its patch. */
export function beforePatch(files: HashedFiles, { replaced = {} }: Pick<LockedPatch, 'replaced'> = {}): HashedFiles {
  const earlier = Object.entries(replaced).flatMap(([path, sha256]) => (sha256 ? { path, sha256 } : []));
  return [...files.filter(({ path }) => !Object.hasOwn(replaced, path)), ...earlier];
}

/**
 * Why a skill with one of these digests is revoked, if it is. In a plugin, a skill lacks the files that were brought
 * into the team's copy. It is the same version there if the plugin has those files too: see `revokedKeys`.
 */
export function whyRevoked(
  revoked: ReadonlyMap<string, string>,
  digests: readonly (string | undefined)[],
  pluginFiles?: () => HashedFiles,
): string | undefined {
  const direct = digests.find((digest) => digest && revoked.has(digest));
  if (direct || !pluginFiles) return direct && revoked.get(direct);
  for (const [key, reason] of revoked) {
    const [digest, brought] = key.split('+');
    if (brought === undefined || !digests.includes(digest)) continue;
    const files = pluginFiles();
    if (brought.split(',').every((start) => files.some(({ sha256 }) => sha256.startsWith(start)))) return reason;
  }
  return undefined;
}
