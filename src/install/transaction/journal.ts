import { cpSync, existsSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hasCode, messageOf, unless } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import { renamePatiently } from '../../files/rename.ts';
import { readStateFile } from '../../files/state-file.ts';
import { uniqueId } from '../../files/write-atomically.ts';
import type { Scope } from '../../project/scope.ts';
import { rehash } from '../../project/status.ts';
import type { Context } from '../../settings/context.ts';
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

/** How a read-only, unreadable, open or foreign file fails. None of them may hold up every later command. */
const obstacles = ['EACCES', 'EPERM', 'EBUSY', 'ENOTEMPTY'];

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
  if (swapping && !existsSync(swapping.files[0]!.draft)) {
    for (const [path, backup] of finish(context, scope, swapping))
      context.warn(`an interrupted command was finished; what was at ${path} is kept in ${backup}`);
    return;
  }
  if (swapping) {
    for (const move of swapping.moves.toReversed()) undo(context, move);
    renamePatiently(journalPath(scope, 'swapping'), journalPath(scope, 'staging'));
  }
  const staging = readStateFile<Journal>(journalPath(scope, 'staging'));
  if (!staging) return;
  for (const path of [...staging.stages, ...staging.files.map(({ draft }) => draft)]) clear(context, path);
  for (const folder of staging.made) unless(['ENOENT', 'ENOTDIR', 'EEXIST', ...obstacles], () => rmdirSync(folder));
  rmSync(journalPath(scope, 'staging'));
}

/** Completes a committed transaction, and returns where each kept path now is. */
export function finish(context: Context, scope: Scope, journal: Journal): Map<string, string> {
  for (const { draft, path } of journal.files) {
    if (!existsSync(draft) || unless([...obstacles, 'EISDIR'], () => (renamePatiently(draft, path), true))) continue;
    context.warn(`${path} could not be replaced; its new text is in ${draft}`);
  }
  const kept = journal.moves.filter(({ keep, old }) => keep && statOf(old));
  const backups = new Map(kept.map((move) => [move.path, backUp(context, move.old, move)]));
  if (journal.moves.length > 0) context.progress('Clearing up');
  for (const stage of journal.stages) clear(context, stage);
  const emptied = journal.moves.filter(({ fresh }) => !fresh).map(({ path }) => path);
  if (scope.kind === 'project') unless([...obstacles, 'EISDIR'], () => removeIdleAttributes(emptied));
  rmSync(journalPath(scope, 'swapping'));
  return backups;
}

function clear(context: Context, stage: string): void {
  const erase = () => (unless(['ENOTDIR'], () => rmSync(stage, { recursive: true, force: true })), true);
  if (!unless(obstacles, erase))
    context.warn(`some replaced files could not be deleted; no agent loads them, and you can delete ${stage}`);
}

function undo(context: Context, move: Move): void {
  const { path, fresh, fingerprint, old } = move;
  const wasPlaced = fresh !== undefined && !statOf(fresh);
  const wasTaken = statOf(old) !== undefined;
  const present = statOf(path);
  if (present && (wasPlaced || wasTaken)) {
    mkdirSync(dirname(old), { recursive: true });
    // Time may have passed since the interruption, and someone may have worked on what is there now.
    const untouched =
      wasPlaced && (present.isSymbolicLink() || (present.isDirectory() && rehash(path) === fingerprint));
    if (untouched) renamePatiently(path, fresh);
    else {
      const kept = backUp(context, path, move);
      context.warn(`${path} was changed after an interrupted command; those changes are kept in ${kept}`);
    }
  }
  // With this in its stage, an undo that is itself interrupted does not take the old version for the new.
  if (wasPlaced && wasTaken && !statOf(fresh)) mkdirSync(fresh, { recursive: true });
  if (wasTaken) renamePatiently(old, path);
}

/**
 * Takes a path to its backup, and returns where it now is. A backup on another disk is copied whole before the original
 * is moved aside. If no backup can be made, it is renamed to beside its stage, where no agent loads it.
 */
function backUp(context: Context, path: string, { old, backup }: Move): string {
  try {
    rmSync(backup, { recursive: true, force: true });
    mkdirSync(dirname(backup), { recursive: true, mode: 0o700 });
    if (unless(['EXDEV', ...obstacles], () => (renamePatiently(path, backup), true))) return backup;
    copyTree(path, backup);
  } catch (error) {
    if (!hasCode(error, ...obstacles, 'ENOSPC', 'EDQUOT', 'EROFS', 'ENOTDIR', 'ENAMETOOLONG')) throw error;
    context.warn(`no backup could be made in ${backup}: ${messageOf(error)}`);
    clear(context, backup);
    const beside = join(`${dirname(old)}-kept`, basename(old));
    mkdirSync(dirname(beside), { recursive: true });
    // It may hold private files, and is still inside the project.
    unless(['ENOSPC', 'EDQUOT'], () => writeFileSync(join(dirname(beside), '.gitignore'), '*\n'));
    renamePatiently(path, beside);
    return beside;
  }
  renamePatiently(path, `${old}.${uniqueId()}`);
  return backup;
}

export function copyTree(from: string, to: string): void {
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter: isCopyable });
}

function isCopyable(path: string): boolean {
  const stats = statOf(path);
  return !stats?.isSocket() && !stats?.isFIFO();
}
