import { mkdirSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { unless } from '../../error.ts';

/** Linux can open only a path that exists to a sandbox. A name with an extension is taken for a file. */
export function makeMountPoint(path: string): boolean {
  const isFile = extname(path) !== '' || /\/\.\w+rc$/.test(path);
  const done = unless(['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'ENOENT', 'EEXIST'], () => {
    mkdirSync(isFile ? dirname(path) : path, { recursive: true });
    if (isFile) writeFileSync(path, '', { flag: 'wx' });
    return true;
  });
  return done ?? false;
}

export function removeIfUnused(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) unless(['ENOTEMPTY', 'EEXIST'], () => rmdirSync(path));
  else if (stats?.size === 0) rmSync(path);
}
