import { posix } from 'node:path';
import { digestOf, type FileHash } from '../skill/digest.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { signatureName } from '../skill/signature/signature.ts';
import { pluginManifestPath } from '../sources/marketplace/whole-plugin.ts';

type Files = readonly Pick<FileHash, 'path' | 'sha256'>[];

/** The digests by which a team may know these files. Its copy of a signed skill can lack the signature. */
export function digestsOf(files: Files): string[] {
  const unsigned = files.filter(({ path }) => path !== signatureName);
  return [files, ...(unsigned.length < files.length ? [unsigned] : [])].map(digestOf);
}

/** The skills of a whole plugin, each of which can be revoked or denied by itself. None for a skill. */
export function skillsInPlugin(files: Files): { name: string; digests: string[] }[] {
  if (!files.some(({ path }) => path === pluginManifestPath)) return [];
  return files.flatMap(({ path: manifest }) => {
    if (!manifest.endsWith(`/${manifestName}`)) return [];
    const folder = manifest.slice(0, -manifestName.length);
    const own = files.flatMap(({ path, sha256 }) =>
      path.startsWith(folder) ? { path: path.slice(folder.length), sha256 } : [],
    );
    return { name: posix.basename(folder), digests: digestsOf(own) };
  });
}
