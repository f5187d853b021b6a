import { relative } from 'node:path';
import { isInside } from '../files/read.ts';
import type { Context } from '../settings/context.ts';

export function shortPath({ cwd, home }: Context, path: string): string {
  if (cwd !== home && isInside(cwd, path)) return relative(cwd, path) || '.';
  return isInside(home, path) ? `~/${relative(home, path)}` : path;
}
