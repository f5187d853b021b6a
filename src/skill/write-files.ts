import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SkillFile } from './bundle.ts';

/** Writes a bundle's files into a folder that holds none of them yet. */
export function writeFiles(folder: string, files: readonly SkillFile[]): void {
  const made = new Set<string>();
  for (const { path, bytes, executable, isPrivate } of files) {
    const destination = join(folder, path);
    const parent = dirname(destination);
    if (!made.has(parent)) mkdirSync(parent, { recursive: true });
    made.add(parent);
    writeFileSync(destination, bytes, { flag: 'wx', mode: (executable ? 0o777 : 0o666) & (isPrivate ? 0o700 : 0o777) });
  }
}
