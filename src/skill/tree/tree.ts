export interface TreeEntry {
  /** Relative to the tree's root, with forward slashes. The root itself is `''`. */
  path: string;
  name: string;
  kind: 'file' | 'folder' | 'link' | 'submodule' | 'special';
  /** The git object, where there is one. */
  id?: string;
  /** Set by trees that know it without reading the file. */
  executable?: boolean;
}

export interface TreeContent {
  /** For a link, its target. */
  bytes: Uint8Array;
  executable: boolean;
  /** Set for a file on disk that only its owner may read. */
  isPrivate?: boolean;
}

/** Files in a git commit, a folder or memory. Calls take many entries at once, so that a tree can fetch them together. */
export interface Tree {
  /** Whether a skill's links may lead to the rest of the tree, as in a commit, or must stay inside the skill. */
  readonly sharesLinks: boolean;
  readonly root: TreeEntry;
  list(folders: readonly TreeEntry[]): Promise<TreeEntry[][]>;
  /** `admit` is called with each entry's size before its bytes are kept, and may throw. */
  read(entries: readonly TreeEntry[], admit: (entry: TreeEntry, size: number) => void): Promise<TreeContent[]>;
  /** Announces entries that will be read, in that order, to save round trips. */
  prefetch?(entries: readonly TreeEntry[]): Promise<void>;
}

export function childPath(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

export function parentPath(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

/** The nearest first, down to the root. */
export function foldersAbove(path: string): string[] {
  return path === '' ? [] : [parentPath(path), ...foldersAbove(parentPath(path))];
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}
