import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  statSync,
  type Dirent,
  type Stats,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { isInside, isOwnersAlone, realPath } from '../../files/read.ts';
import { manifestName } from '../manifest/manifest.ts';
import { childPath, type Tree, type TreeContent, type TreeEntry } from './tree.ts';

/**
 * A folder on disk. Finder's `.DS_Store` files differ from machine to machine, so by default they are no part of it.
 * `throughMirror` reads a skill that a dotfiles manager has linked in file by file.
 */
export function folderTree(folder: string, { withFinderFiles = false, throughMirror = false } = {}): Tree {
  const root = realPath(folder);
  const mirrored = new Map<string, string>();
  const listings = new Map<string, TreeEntry[]>();

  const list = ({ path }: TreeEntry): TreeEntry[] => {
    const entries =
      listings.get(path) ??
      readdirSync(join(root, path), { withFileTypes: true })
        .filter((entry) => withFinderFiles || !(entry.name === '.DS_Store' && entry.isFile()))
        .map((entry): TreeEntry => {
          const child = childPath(path, entry.name);
          const target = throughMirror && entry.isSymbolicLink() ? mirroredAt(root, child) : undefined;
          if (target) mirrored.set(child, target);
          return { path: child, name: entry.name, kind: kindOf(target ? statSync(target) : entry) };
        });
    listings.set(path, entries);
    return entries;
  };

  const readLink = (path: string): TreeContent => {
    const target = readlinkSync(path);
    const portable = isAbsolute(target) && isInside(root, target) ? relative(dirname(path), target) : target;
    return { bytes: Buffer.from(portable.split(sep).join('/')), executable: false };
  };

  return {
    sharesLinks: false,
    root: { path: '', name: '', kind: 'folder' },
    list: async (folders) => folders.map(list),
    read: async (entries, admit) =>
      entries.map((entry) => {
        const path = mirrored.get(entry.path) ?? join(root, entry.path);
        if (entry.kind === 'link') return readLink(path);
        // A file swapped for a link or a pipe since it was listed is not followed or waited for.
        const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
        try {
          const { size, mode } = fstatSync(descriptor);
          admit(entry, size);
          return {
            bytes: readFileSync(descriptor),
            executable: (mode & 0o100) !== 0,
            ...(isOwnersAlone(mode) && { isPrivate: true }),
          };
        } finally {
          closeSync(descriptor);
        }
      }),
  };
}

/** Where a link leads, if that is the same path in another skill's folder. No link to a key or other private file is. */
function mirroredAt(root: string, path: string): string | undefined {
  const target = realPath(join(root, path));
  const tail = join(sep, path);
  if (!target.endsWith(tail) || isInside(root, target) || isInside(target, root)) return undefined;
  return existsSync(target) && existsSync(join(target.slice(0, -tail.length), manifestName)) ? target : undefined;
}

function kindOf(entry: Dirent | Stats): TreeEntry['kind'] {
  return entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : entry.isSymbolicLink() ? 'link' : 'special';
}
