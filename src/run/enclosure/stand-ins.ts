import { cpSync, existsSync, mkdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { unless } from '../../error.ts';
import { readFolder, realPath } from '../../files/read.ts';
import type { Mount } from '../../guard/sandbox/bubblewrap.ts';

export const mounted = (as: 'read' | 'write' | 'hidden', paths: readonly string[]): Mount[] =>
  paths.filter((path) => existsSync(path)).map((path) => ({ path: realPath(path), as }));

/** A folder whose entries are read-only, apart from those left out. New ones can be made, and are thrown away. */
export function standIn(folder: string, leftOut: (name: string) => boolean = () => false): Mount[] {
  return [...mounted('hidden', [folder]), ...entryMounts(folder, leftOut)];
}

/** Like `standIn`, but kept on disk in `store`, where the `copied` entries are copies that can be changed. */
export function storedStandIn(
  folder: string,
  store: string,
  { copied, leftOut = () => false }: Record<'copied', Chooser> & { leftOut?: Chooser },
): Mount[] {
  mkdirSync(store, { recursive: true, mode: 0o700 });
  const copies = readFolder(folder).flatMap(({ name }) => (!leftOut(name) && copied(name) ? name : []));
  for (const name of copies) copy(join(folder, name), join(store, name));
  return [
    { path: realPath(folder), as: 'write', from: store },
    ...entryMounts(folder, (name) => leftOut(name) || copies.includes(name)),
  ];
}

/** A copy, in `store`, in place of a file or folder. */
export function privateCopy(path: string, store: string): Mount[] {
  return copy(path, store) ? [{ path: realPath(path), as: 'write', from: store }] : [];
}

type Chooser = (name: string) => boolean;

function copy(from: string, to: string): boolean {
  const done = unless(
    ['ENOENT'],
    () => (cpSync(realPath(from), to, { recursive: true, verbatimSymlinks: true }), true),
  );
  return done ?? false;
}

function entryMounts(folder: string, leftOut: Chooser): Mount[] {
  const real = realPath(folder);
  return readFolder(real)
    .filter((entry) => !leftOut(entry.name) && !entry.isSocket() && !entry.isFIFO())
    .map((entry) => {
      const path = join(real, entry.name);
      return entry.isSymbolicLink() ? { path, as: 'link', target: readlinkSync(path) } : { path, as: 'read' };
    });
}
