import {
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Dirent,
  type Stats,
  closeSync,
  openSync,
  readSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { unless } from '../error.ts';

const absent = ['ENOENT', 'ENOTDIR'];

export function readBytes(path: string): Buffer | undefined {
  return unless(absent, () => readFileSync(path));
}

/** A UTF-8 file's text without its byte-order mark, or `undefined` if there is no such file. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && new TextDecoder().decode(bytes);
}

/** A folder's entries; none if there is no such folder. */
export function readFolder(path: string): Dirent[] {
  return unless(absent, () => readdirSync(path, { withFileTypes: true })) ?? [];
}

/** Describes the path itself, not what it links to. */
export function statOf(path: string): Stats | undefined {
  return unless(absent, () => lstatSync(path, { throwIfNoEntry: false }));
}

/** Resolves the links in as much of an absolute path as exists. */
export function realPath(path: string): string {
  const real = unless([...absent, 'ELOOP'], () => realpathSync.native(path));
  return real ?? (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)));
}

/** Whether `path` is `folder` or lies below it. Links are not resolved. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Whether a mode lets nobody but the owner read. */
export function isOwnersAlone(mode: number): boolean {
  return (mode & 0o044) === 0;
}

/** At most `most` bytes of a file, from an offset. None if there is no such file. */
export function readFrom(path: string, offset: number, most: number): Buffer {
  const descriptor = unless(['ENOENT', 'ENOTDIR'], () => openSync(path, 'r'));
  if (descriptor === undefined) return Buffer.alloc(0);
  try {
    const buffer = Buffer.allocUnsafe(most);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, most, offset));
  } finally {
    closeSync(descriptor);
  }
}
