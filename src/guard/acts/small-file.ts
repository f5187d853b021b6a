import { statSync } from 'node:fs';
import { unless } from '../../error.ts';
import { readText } from '../../files/read.ts';
import { unreachable } from './locate.ts';

const largestFile = 16 * 1024 * 1024;

/** The text of a file that a call or a project names. It is empty for what is missing, huge, or a device that never ends. */
export function readSmallFile(path: string): string {
  const read = () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size < largestFile ? readText(path) : undefined;
  };
  return unless(unreachable, read) ?? '';
}
