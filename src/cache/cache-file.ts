import { close, existsSync, mkdirSync, openSync, readFileSync, writeFileSync, writev } from 'node:fs';
import { dirname, join } from 'node:path';
import { unless } from '../error.ts';
import { sha256 } from '../files/hash.ts';
import type { Context } from '../settings/context.ts';

/** The cache is a convenience: a full, read-only or meddled-with one only costs time. */
const unusable = ['ENOENT', 'ENOTDIR', 'EISDIR', 'EEXIST', 'EACCES', 'EPERM', 'EROFS', 'ENOSPC', 'EDQUOT'];

/** What `writeCached` stored under this name, unless it is missing, cut short or altered. */
export function readCached(context: Context, name: string): Buffer | undefined {
  const bytes = readUnchecked(context, name);
  const content = bytes?.subarray(64);
  return content && bytes?.toString('latin1', 0, 64) === checksum(name, content) ? content : undefined;
}

export function writeCached(context: Context, name: string, content: string | Uint8Array): void {
  const sum = checksum(name, content);
  writeUnchecked(
    context,
    name,
    typeof content === 'string' ? sum + content : Buffer.concat([Buffer.from(sum), content]),
  );
}

/** For content that its reader verifies. */
export function readUnchecked(context: Context, name: string): Buffer | undefined {
  const path = join(context.folders.cache, name);
  // Asking first costs far less than the error of a failed read.
  return existsSync(path) ? unless(unusable, () => readFileSync(path)) : undefined;
}

export function writeUnchecked(context: Context, name: string, bytes: string | Uint8Array): void {
  withFolder(context, name, (path) => (writeFileSync(path, bytes), true));
}

/** The same for large content, which is written while the caller goes on. */
export function writeInBackground(context: Context, name: string, parts: readonly Uint8Array[]): void {
  const descriptor = withFolder(context, name, (path) => openSync(path, 'w'));
  if (descriptor !== undefined) writev(descriptor, parts, () => close(descriptor, () => {}));
}

function withFolder<T>(context: Context, name: string, write: (path: string) => T): T | undefined {
  const path = join(context.folders.cache, name);
  const makingFolder = () => (mkdirSync(dirname(path), { recursive: true, mode: 0o700 }), write(path));
  return unless(unusable, () => write(path)) ?? unless(unusable, makingFolder);
}

export function readCachedJson(context: Context, name: string): unknown {
  const content = readCached(context, name);
  return content && JSON.parse(content.toString());
}

function checksum(name: string, content: string | Uint8Array): string {
  return sha256(name + sha256(content));
}
