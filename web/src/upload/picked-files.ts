import { outgoingFilter } from '../../../src/skill/outgoing.ts';

/** A file by its path below what was picked. It is read only if it is to be sent. */
export interface PickedFile {
  path: string;
  size: number;
  read: () => Promise<Uint8Array<ArrayBuffer>>;
  /** An archive knows these. A browser cannot see them in a folder. */
  executable?: boolean;
  link?: boolean;
}

/** What a person chose or dropped. */
export interface Picked {
  files: PickedFile[];
  /** Folders that were not even looked into. Each ends in `/`. */
  leftOut: string[];
}

export function chosenFiles(list: FileList): Picked {
  const pathOf = (file: File) => file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name;
  return { files: Array.from(list, (file) => pickedFile(pathOf(file), file)), leftOut: [] };
}

export async function droppedFiles({ items }: DataTransfer): Promise<Picked> {
  const picked: Picked = { files: [], leftOut: [] };
  const byNameAlone = outgoingFilter(() => undefined);
  const take = async (entry: FileSystemEntry, path: string): Promise<void> => {
    if (!isFolder(entry))
      picked.files.push(pickedFile(path, await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends))));
    else if (byNameAlone(path)) picked.leftOut.push(path);
    else for await (const child of childrenOf(entry)) await take(child, path + nameOf(child));
  };
  // The items are gone after the first `await`.
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  for (const entry of entries) await take(entry, entries.length === 1 && isFolder(entry) ? '' : nameOf(entry));
  return picked;
}

function pickedFile(path: string, file: Blob): PickedFile {
  return { path, size: file.size, read: async () => new Uint8Array(await file.arrayBuffer()) };
}

function isFolder(entry: FileSystemEntry): entry is FileSystemDirectoryEntry {
  return entry.isDirectory;
}

function nameOf(entry: FileSystemEntry): string {
  return entry.isDirectory ? `${entry.name}/` : entry.name;
}

async function* childrenOf(folder: FileSystemDirectoryEntry): AsyncGenerator<FileSystemEntry> {
  const reader = folder.createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return;
    yield* batch;
  }
}
