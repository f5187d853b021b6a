import { statSync } from 'node:fs';
import { unless } from '../../error.ts';

/** Changes when one of these files does, so that a call can tell that policy has changed without reading it. */
export function stampOf(paths: readonly string[]): string {
  return paths
    .map((path) => unless(['ENOTDIR', 'EACCES', 'ELOOP'], () => statSync(path, { throwIfNoEntry: false })))
    .map((stats) => stats && `${stats.size} ${stats.ctimeMs}`)
    .join();
}
