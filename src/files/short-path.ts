import { relative } from 'node:path';
import { oneLine } from '../text/printable.ts';
import { isInside } from './read.ts';

/** A path to show: relative to the working folder or to `~`, where it lies in one of them. */
export function shortPath({ cwd, home }: { cwd: string; home: string }, path: string): string {
  if (cwd !== home && isInside(cwd, path)) return oneLine(relative(cwd, path) || '.');
  return oneLine(isInside(home, path) ? `~/${relative(home, path)}` : path);
}
