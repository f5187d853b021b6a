import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isRunning } from './process-identity.ts';
import { readFolder, realPath, statOf } from './read.ts';
import { renamePatiently } from './rename.ts';

export interface FileWriteOptions {
  /** Permission bits. By default an existing file keeps its own. */
  mode?: number;
  /** `false` skips the flush to disk, for what can be rebuilt. */
  durable?: boolean;
}

/** Replaces a file whole or not at all, making its folder. A link is written through, not replaced. */
export function writeAtomically(path: string, content: string | Uint8Array, options: FileWriteOptions = {}): void {
  const destination = realPath(path);
  const draft = `${destination}.${uniqueId()}.tmp`;
  try {
    writeDraft(draft, destination, content, options);
    renamePatiently(draft, destination);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Writes the file that a rename will later put in the destination's place. */
export function writeDraft(
  draft: string,
  destination: string,
  content: string | Uint8Array,
  options: FileWriteOptions = {},
): void {
  const mode = options.mode ?? statOf(destination)?.mode;
  mkdirSync(dirname(draft), { recursive: true });
  writeFileSync(draft, content, { mode, flag: 'wx', flush: options.durable ?? true });
  if (mode !== undefined) chmodSync(draft, mode);
}

/** Deletes the drafts that killed processes left in a folder, of one file or of all. */
export function removeDeadDrafts(folder: string, of?: string): void {
  for (const { name } of readFolder(folder)) {
    const [, file, pid] = /^(.+)\.(\d+)-[a-z\d]{1,8}\.tmp$/.exec(name) ?? [];
    if (pid && file === (of ?? file) && !isRunning(pid)) rmSync(join(folder, name), { force: true });
  }
}

/** Names a temporary file apart from those of other processes. It is not a secret. */
export function uniqueId(): string {
  return `${process.pid}-${Math.random().toString(36).slice(2, 10)}`;
}

/** A file's new text. */
export interface Replacement {
  path: string;
  text: string;
  /** `false` for what can be rebuilt. */
  durable?: boolean;
}
