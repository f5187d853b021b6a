import { renameSync } from 'node:fs';
import { hasCode } from '../error.ts';

/** About five seconds in all. */
const pausesMs = [10, 20, 50, 100, 200, 400, 800, 1600, 2000];

/** Renames a file or folder. On Windows that fails while anything has it open, as a virus scanner does for a moment. */
export function renamePatiently(from: string, to: string): void {
  for (const pause of process.platform === 'win32' ? pausesMs : []) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!hasCode(error, 'EBUSY', 'EPERM', 'EACCES')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  renameSync(from, to);
}
