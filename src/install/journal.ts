import { cpSync, existsSync, mkdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unless } from '../error.ts';
import { statOf } from '../files/read.ts';
import { readStateFile } from '../files/state-file.ts';
import { fingerprintOf, hashInstalled } from '../project/installed-files.ts';
import type { Scope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { removeIdleAttributes } from './line-ends.ts';

/** All that a transaction will do, written before it does any of it. */
export interface Journal {
  /** Hidden folders, one beside each group of targets, so that every move is a rename on one disk. */
  stages: string[];
  /** Folders that did not exist before, deepest first. */
  made: string[];
  moves: Move[];
  /** Drafts to rename into place. The first rename commits the transaction. */
  files: { draft: string; path: string }[];
}

export interface Move {
  path: string;
  /** Where the new version waits. Absent for a removal. */
  fresh?: string;
  /** The new version's, if it is a copy. */
  fingerprint?: string;
  /** Where the old version goes. */
  old: string;
  /** Where the old version is kept for good, if it holds someone's work. */
  backup: string;
  keep: boolean;
}

/** A journal's name tells its phase: nothing has moved while it is `staging`. */
export function journalPath(scope: Scope, phase: 'staging' | 'swapping'): string {
  return join(scope.stateFolder, `${phase}.json`);
}

export function isInterrupted(scope: Scope): boolean {
  return existsSync(journalPath(scope, 'staging')) || existsSync(journalPath(scope, 'swapping'));
}

/** Finishes a committed transaction or undoes any other. It can itself be interrupted at any point. Hold the scope. */
export function settle(context: Context, scope: Scope): void {
  const swapping = readStateFile<Journal>(journalPath(scope, 'swapping'));
  if (swapping && !existsSync(swapping.files[0]!.draft)) return finish(context, scope, swapping);
  if (swapping) {
    for (const move of swapping.moves.toReversed()) undo(context, move);
    renameSync(journalPath(scope, 'swapping'), journalPath(scope, 'staging'));
  }
  const staging = readStateFile<Journal>(journalPath(scope, 'staging'));
  if (!staging) return;
  for (const path of [...staging.stages, ...staging.files.map(({ draft }) => draft)])
    unless(['ENOTDIR'], () => rmSync(path, { recursive: true, force: true }));
  for (const folder of staging.made) unless(['ENOENT', 'ENOTEMPTY', 'ENOTDIR', 'EEXIST'], () => rmdirSync(folder));
  rmSync(journalPath(scope, 'staging'));
}

export function finish(context: Context, scope: Scope, journal: Journal): void {
  for (const { draft, path } of journal.files) if (existsSync(draft)) renameSync(draft, path);
  for (const { old, backup, keep } of journal.moves) if (keep && statOf(old)) backUp(old, backup);
  if (journal.moves.length > 0) context.progress('Clearing up');
  for (const stage of journal.stages) clear(context, stage);
  if (scope.kind === 'project')
    removeIdleAttributes(journal.moves.filter(({ fresh }) => !fresh).map(({ path }) => path));
  rmSync(journalPath(scope, 'swapping'));
}

/** The change is made by now. An old copy with a read-only, open or foreign file in it must not hold up every later command. */
function clear(context: Context, stage: string): void {
  const erase = () => (rmSync(stage, { recursive: true, force: true }), true);
  if (!unless(['EACCES', 'EPERM', 'EBUSY', 'ENOTEMPTY'], erase))
    context.warn(`some replaced files could not be deleted; no agent loads them, and you can delete ${stage}`);
}

function undo(context: Context, { path, fresh, fingerprint, old, backup }: Move): void {
  const wasPlaced = fresh !== undefined && !statOf(fresh);
  const wasTaken = statOf(old) !== undefined;
  const present = statOf(path);
  if (present && (wasPlaced || wasTaken)) {
    // Time may have passed since the interruption, and someone may have worked on what is there now.
    const untouched =
      wasPlaced &&
      (present.isSymbolicLink() || (present.isDirectory() && fingerprintOf(hashInstalled(path)) === fingerprint));
    if (untouched) renameSync(path, fresh);
    else {
      backUp(path, backup, fresh ?? `${old}.moved`);
      context.warn(`${path} was changed after an interrupted command; those changes are kept in ${backup}`);
    }
  }
  if (wasTaken) renameSync(old, path);
}

/** The backup may be on another disk, so it is copied whole before the original is moved aside. */
function backUp(path: string, backup: string, aside = `${path}.kept`): void {
  rmSync(backup, { recursive: true, force: true });
  mkdirSync(dirname(backup), { recursive: true, mode: 0o700 });
  cpSync(path, backup, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter: isCopyable });
  rmSync(aside, { recursive: true, force: true });
  renameSync(path, aside);
}

function isCopyable(path: string): boolean {
  const stats = statOf(path);
  return !stats?.isSocket() && !stats?.isFIFO();
}
