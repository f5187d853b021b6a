import { SkillmoatError } from '../error.ts';
import { oneLine } from '../text/printable.ts';
import { UnpackBudget, invalidArchive, type ArchiveEntry, type ArchiveLimits } from './entry.ts';
import { unpack } from './unpack.ts';

/**
 * The files and links of a zip, tar or tar.gz file, read in memory under limits that hold while it inflates. Paths are
 * relative, with forward slashes, and distinct. What macOS adds to an archive is left out.
 * Throws `invalid_archive`, `too_large` or `unsafe_path`.
 *
 * @example const tree = memoryTree(await readArchive(bytes, defaultLimits));
 */
export async function readArchive(bytes: Uint8Array, limits: ArchiveLimits): Promise<ArchiveEntry[]> {
  const files = new Map<string, ArchiveEntry>();
  for (const entry of (await unpack(bytes, new UnpackBudget(limits))).entries) {
    const path = containedPath(entry.path);
    const named = `"${oneLine(entry.path, 200)}"`;
    if (!path) throw unsafe(`the archive holds ${named}, which leaves its folder or is nested too deeply`);
    if (isMacLitter(path, entry.bytes)) continue;
    if (entry.unreadable) throw invalidArchive(`holds ${named}, which ${entry.unreadable}`);
    if (files.has(path)) throw unsafe(`the archive holds ${named} twice`);
    files.set(path, { ...entry, path });
  }
  for (const path of files.keys()) {
    for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
      if (files.has(path.slice(0, end)))
        throw unsafe(`the archive holds "${oneLine(path, 200)}" below a file or link, not a folder`);
    }
  }
  return [...files.values()];
}

/** An entry's path in its plain form; `undefined` if unpacking it would leave the folder. */
export function containedPath(path: string): string | undefined {
  const segments = path.split(/[\\/]/).filter((segment) => segment !== '' && segment !== '.');
  const leaves = /^(?:[a-z]:|[\\/])/i.test(path) || segments.includes('..') || segments.length > 128;
  return leaves ? undefined : segments.join('/');
}

/** Finder's view settings, and the `._name` files in which macOS keeps extended attributes. */
function isMacLitter(path: string, bytes: Uint8Array): boolean {
  const isAppleDouble = bytes[0] === 0 && bytes[1] === 5 && bytes[2] === 0x16 && bytes[3] === 7;
  return /(?:^|\/)\.DS_Store$/.test(path) || (isAppleDouble && /(?:^|\/)\._[^/]*$/.test(path));
}

function unsafe(message: string): SkillmoatError {
  return new SkillmoatError('unsafe_path', message, { kind: 'refused' });
}
