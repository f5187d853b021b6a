import type { GitObject } from '../../../git/object-reader.ts';
import { childPath, type Tree, type TreeEntry } from '../../../skill/tree/tree.ts';
import type { Commit, Mirror } from './mirror.ts';

/** A commit's files, read straight from the object store. */
export function treeOfCommit(mirror: Pick<Mirror, 'trees' | 'blobs' | 'announce'>, commit: Pick<Commit, 'tree'>): Tree {
  const listings = new Map<string, TreeEntry[]>();
  const idOf = (entry: TreeEntry) => entry.id!;
  return {
    sharesLinks: true,
    root: { path: '', name: '', kind: 'folder', id: commit.tree },
    async list(folders) {
      const unread = folders.filter(({ path }) => !listings.has(path));
      if (unread.length > 0) {
        const objects = await mirror.trees(unread.map(idOf));
        unread.forEach(({ path }, index) => listings.set(path, parseTree(path, objects[index]!)));
      }
      return folders.map(({ path }) => listings.get(path)!);
    },
    async read(entries, admit) {
      const objects = await mirror.blobs(entries.map(idOf), (index, size) => admit(entries[index]!, size));
      return objects.map(({ bytes }, index) => ({ bytes, executable: entries[index]!.executable ?? false }));
    },
    prefetch: async (entries) => mirror.announce(entries.map(idOf)),
  };
}

/** Each entry of a tree object is `<octal mode> <name>\0<raw id>`. */
function parseTree(folder: string, { id, bytes }: GitObject): TreeEntry[] {
  const entries: TreeEntry[] = [];
  for (let at = 0; at < bytes.length;) {
    const space = bytes.indexOf(32, at);
    const end = bytes.indexOf(0, at);
    if (space < 0 || end < space) break;
    const mode = parseInt(bytes.toString('latin1', at, space), 8);
    const name = bytes.toString('utf8', space + 1, end);
    at = end + 1 + id.length / 2;
    const kind = kinds[mode & 0o170000] ?? 'special';
    entries.push({
      path: childPath(folder, name),
      name,
      kind,
      id: bytes.toString('hex', end + 1, at),
      executable: (mode & 0o100) !== 0,
    });
  }
  return entries;
}

const kinds: Record<number, TreeEntry['kind']> = {
  0o040000: 'folder',
  0o100000: 'file',
  0o120000: 'link',
  0o160000: 'submodule',
};
