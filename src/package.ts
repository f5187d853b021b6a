import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A path inside the installed package, such as `dist/skillmoat.cjs`. This file and its bundle are both one folder deep. */
export function packagePath(...parts: string[]): string {
  return join(import.meta.dirname, '..', ...parts);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string }).version;
}
