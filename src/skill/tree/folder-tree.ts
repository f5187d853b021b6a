import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { isInside, isOwnersAlone, realPath } from '../../files/read.ts';
import { childPath, type Tree, type TreeContent, type TreeEntry } from './tree.ts';

/** A folder on disk. Finder's `.DS_Store` files differ from machine to machine, so by default they are no part of it. */
export function folderTree(folder: string, { withFinderFiles = false } = {}): Tree {
  const root = realPath(folder);
  const listings = new Map<string, TreeEntry[]>();

  const list = ({ path }: TreeEntry): TreeEntry[] => {
    const entries =
      listings.get(path) ??
      readdirSync(join(root, path), { withFileTypes: true })
        .filter((entry) => withFinderFiles || !(entry.name === '.DS_Store' && entry.isFile()))
        .map((entry): TreeEntry => ({
          path: childPath(path, entry.name),
          name: entry.name,
          kind: entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : entry.isSymbolicLink() ? 'link' : 'special',
        }));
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
        const path = join(root, entry.path);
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
