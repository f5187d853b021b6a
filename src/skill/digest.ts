import { sha256 } from '../files/hash.ts';
import { byteOrder } from '../text/order.ts';

/** A file without its bytes. */
export interface FileHash {
  path: string;
  sha256: string;
  executable: boolean;
}

export const digestPattern = /^sha256:[\da-f]{64}$/;

/** `sha256:` and the SHA-256 of the lines `<path>\0<file sha256>\n`, in byte order of path. */
export function digestOf(files: readonly Pick<FileHash, 'path' | 'sha256'>[]): string {
  const lines = files.toSorted((a, b) => byteOrder(a.path, b.path)).map((file) => `${file.path}\0${file.sha256}\n`);
  return `sha256:${sha256(lines.join(''))}`;
}

export function executablesOf(files: readonly FileHash[]): string[] {
  return files
    .filter((file) => file.executable)
    .map((file) => file.path)
    .sort(byteOrder);
}

export interface FileChange {
  path: string;
  change: 'added' | 'removed' | 'modified' | 'mode';
}

export function compareFiles(before: readonly FileHash[], after: readonly FileHash[]): FileChange[] {
  const old = new Map(before.map((file) => [file.path, file]));
  const changes: FileChange[] = [];
  for (const { path, sha256, executable } of after) {
    const was = old.get(path);
    old.delete(path);
    if (!was) changes.push({ path, change: 'added' });
    else if (was.sha256 !== sha256) changes.push({ path, change: 'modified' });
    else if (was.executable !== executable) changes.push({ path, change: 'mode' });
  }
  for (const path of old.keys()) changes.push({ path, change: 'removed' });
  return changes.sort((a, b) => byteOrder(a.path, b.path));
}
