import type { SkillFile } from '../bundle.ts';
import { parentPath, type Tree, type TreeEntry } from './tree.ts';

/** A file or, with `link` set, a link whose target is in `bytes`. */
export interface MemoryFile extends SkillFile {
  link?: boolean;
}

/** Files already in memory, such as an unpacked archive's. */
export function memoryTree(files: readonly MemoryFile[]): Tree {
  const contents = new Map(files.map((file) => [file.path, file]));
  const listings = new Map<string, TreeEntry[]>([['', []]]);

  const add = (path: string, kind: TreeEntry['kind']) => {
    const parent = parentPath(path);
    if (!listings.has(parent)) {
      listings.set(parent, []);
      add(parent, 'folder');
    }
    listings.get(parent)!.push({ path, name: path.slice(path.lastIndexOf('/') + 1), kind });
  };
  for (const file of files) add(file.path, file.link ? 'link' : 'file');

  return {
    sharesLinks: false,
    root: { path: '', name: '', kind: 'folder' },
    list: async (folders) => folders.map(({ path }) => listings.get(path) ?? []),
    read: async (entries, admit) =>
      entries.map((entry) => {
        const file = contents.get(entry.path)!;
        admit(entry, file.bytes.length);
        return file;
      }),
  };
}
