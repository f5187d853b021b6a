import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unless } from '../error.ts';
import { keyOf } from '../files/hash.ts';
import { readFolder, readText, realPath } from '../files/read.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import type { Context } from './context.ts';

/** Notes that another program's settings file, and perhaps its folder, is about to be made by Skillmoat. */
export function noteMaking(context: Context, file: string): void {
  writeAtomically(markOf(context, file), existsSync(dirname(file)) ? 'file' : 'folder', { durable: false });
}

export function wasMadeHere(context: Context, file: string): boolean {
  return existsSync(markOf(context, file));
}

/** Deletes such a file, and its folder if that was made for it and holds nothing else. */
export function unmake(context: Context, file: string): void {
  rmSync(file);
  if (readText(markOf(context, file)) === 'folder') unless(['ENOTEMPTY', 'EEXIST'], () => rmdirSync(dirname(file)));
  rmSync(markOf(context, file));
}

/** Whether a folder is there only to hold a file that Skillmoat made. */
export function holdsOnlyMade(context: Context, folder: string): boolean {
  const [only, more] = readFolder(folder);
  return only !== undefined && !more && readText(markOf(context, join(realPath(folder), only.name))) === 'folder';
}

function markOf(context: Context, file: string): string {
  return join(context.folders.state, 'made', keyOf(file));
}
