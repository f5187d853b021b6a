import { isLitter, provenanceName } from '../../../src/skill/paths.ts';

/** What a person chose or dropped, by path below the folder that they picked. */
export interface Picked {
  files: { path: string; file: File }[];
  /** Files and folders that are no part of a skill. A folder ends in `/`. */
  leftOut: string[];
}

export function chosenFiles(list: FileList): Picked {
  const picked: Picked = { files: [], leftOut: [] };
  for (const file of list) {
    const path = file.webkitRelativePath.replace(/^[^/]*\//, '') || file.name;
    const unwanted = unwantedPart(path);
    if (unwanted) picked.leftOut.push(unwanted);
    else picked.files.push({ path, file });
  }
  return picked;
}

export async function droppedFiles({ items }: DataTransfer): Promise<Picked> {
  const picked: Picked = { files: [], leftOut: [] };
  const take = async (entry: FileSystemEntry, path: string): Promise<void> => {
    const unwanted = unwantedPart(path);
    if (unwanted) picked.leftOut.push(unwanted);
    else if (isFolder(entry)) for await (const child of childrenOf(entry)) await take(child, path + nameOf(child));
    else
      picked.files.push({ path, file: await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)) });
  };
  // The items are gone after the first `await`.
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  for (const entry of entries) await take(entry, entries.length === 1 && isFolder(entry) ? '' : nameOf(entry));
  return picked;
}

/** The start of a path that holds history, packages, litter or local secrets. */
function unwantedPart(path: string): string | undefined {
  const folder = /^(?:.*?\/)??(?:\.git|node_modules|\.venv|__pycache__)(?:\/|$)/.exec(path)?.[0];
  const isSecrets = /(^|\/)\.env(\.(?!example$|sample$|template$)[^/]+)?$/.test(path);
  return folder ?? (isSecrets || isLitter(path) || path === provenanceName ? path : undefined);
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
