import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Leaves an empty file whose time of change is now. */
export function touch(folder: string, name: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), '');
}
