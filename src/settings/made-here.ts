import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unless } from '../error.ts';
import { keyOf } from '../files/hash.ts';
import { readFolder, readText, realPath } from '../files/read.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import type { Context } from './context.ts';

/** Notes that another program's settings file, and perhaps its folder, is about to be made by Skillmoat. */
export function noteMaking(context: Context, file: string): void {
  const folder = dirname(file);
  writeAtomically(markOf(context, file), existsSync(folder) ? 'file' : 'folder', { durable: false });
  if (!existsSync(dirname(folder))) noteMaking(context, folder);
}

export function wasMadeHere(context: Context, file: string): boolean {
  return existsSync(markOf(context, file));
}

/** Deletes such a file, and its folder if that was made for it and holds nothing else. */
export function unmake(context: Context, file: string): void {
  rmSync(file);
  for (let gone = file; wasMadeHere(context, gone); gone = dirname(gone)) {
    const withFolder = readText(markOf(context, gone)) === 'folder';
    rmSync(markOf(context, gone));
    if (!withFolder || !unless(['ENOTEMPTY', 'EEXIST'], () => (rmdirSync(dirname(gone)), true))) return;
  }
}

/** Whether a folder is there only to hold a file that Skillmoat made. */
export function holdsOnlyMade(context: Context, folder: string): boolean {
  const [only, more] = readFolder(folder);
  if (!only || more) return false;
  const path = join(realPath(folder), only.name);
  return readText(markOf(context, path)) === 'folder' && (!only.isDirectory() || holdsOnlyMade(context, path));
}

function markOf(context: Context, file: string): string {
  return join(context.folders.state, 'made', keyOf(file));
}
