import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { SkillmoatError, unless } from '../../error.ts';
import { exclusively } from '../../files/exclusively.ts';
import { realPath } from '../../files/read.ts';
import { renamePatiently } from '../../files/rename.ts';
import { stateText } from '../../files/state-file.ts';
import { uniqueId, writeAtomically, writeDraft, type Replacement } from '../../files/write-atomically.ts';
import { isPinned, ordered, type PinnedEntry } from '../../project/lock-entry.ts';
import { lockText, readLock, type Lock } from '../../project/lock-file.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import type { SkillFile } from '../../skill/bundle.ts';
import { writeFiles } from '../../skill/write-files.ts';
import { backupsFolder } from './backups-folder.ts';
import { assertOwnLinks } from './confinement.ts';
import { copyTree, finish, isInterrupted, journalPath, settle, type Journal, type Move } from './journal.ts';

/** One path to replace, fill or empty. */
export interface Swap {
  path: string;
  /** What goes there. With `link`, the files are the fallback on a disk that has no links. */
  put?: { files: readonly SkillFile[]; fingerprint: string; link?: string };
  /** Whether something is there now. */
  occupied: boolean;
  /** Keep a backup of what is there. */
  keep?: boolean;
  /** What is there is an unedited copy of a version that is going away. */
  isOutgoing?: boolean;
  /** Paths in what is there that no bundle can hold, and that the new copy takes over. */
  carry?: string[];
}

/** Runs an action with the scope to itself and its current lock, after settling whatever was interrupted. */
export function withScope<T>(context: Context, scope: Scope, action: (lock: Lock) => T | Promise<T>): Promise<T> {
  const run = async () => {
    await assertOwnLinks(context, scope, scope.lockPath);
    settle(context, scope);
    return action(readLock(scope));
  };
  return exclusively(join(scope.stateFolder, 'claims'), run, { progress: context.progress });
}

/** The lock, for a command that only reads. It waits only if a transaction is under way or was interrupted. */
export async function settledLock(context: Context, scope: Scope): Promise<Lock> {
  return isInterrupted(scope) ? withScope(context, scope, (lock) => lock) : readLock(scope);
}

/** Changes one pinned entry and nothing on disk, as `grant` and `revoke` do. */
export function changeEntry(
  context: Context,
  scope: Scope,
  name: string,
  change: (entry: PinnedEntry) => PinnedEntry,
): Promise<PinnedEntry> {
  return withScope(context, scope, (lock) => {
    const entry = lock.skills.get(name);
    if (!isPinned(entry)) throw new SkillmoatError('not_installed', `${name} is not pinned in ${scope.lockPath}`);
    const changed = ordered(change(entry));
    lock.skills.set(name, changed);
    writeAtomically(scope.lockPath, lockText(lock));
    return changed;
  });
}

/**
 * Makes every swap and replaces every file, or does none of it. Call it inside `withScope`, with at least one file and the
 * lock first. Returns each kept path's backup.
 */
export function commit(
  context: Context,
  scope: Scope,
  swaps: readonly Swap[],
  files: readonly Replacement[],
): Map<string, string> {
  const journal = journalOf(context, swaps, files);
  writeAtomically(journalPath(scope, 'staging'), stateText(journal), { durable: false });
  try {
    for (const stage of journal.stages) mkdirSync(stage, { recursive: true });
    swaps.forEach((swap, index) => stage(context, swap, journal.moves[index]!));
    journal.files.forEach(({ draft, path }, index) => writeDraft(draft, path, files[index]!.text, files[index]));
    renamePatiently(journalPath(scope, 'staging'), journalPath(scope, 'swapping'));
    journal.moves.forEach(({ path, fresh, old }, index) => {
      if (swaps[index]!.occupied) renamePatiently(path, old);
      if (fresh) renamePatiently(fresh, path);
    });
    renamePatiently(journal.files[0]!.draft, journal.files[0]!.path);
  } catch (error) {
    settle(context, scope);
    throw error;
  }
  return finish(context, scope, journal);
}

function journalOf(context: Context, swaps: readonly Swap[], files: readonly Replacement[]): Journal {
  const id = uniqueId();
  const backups = join(backupsFolder(context), `${new Date().toISOString().replace(/[:.]/g, '-')}-${process.pid}`);
  const parents = [...new Set(swaps.map(({ path }) => dirname(path)))];
  // Claude Code loads a dot-folder as a skill, and Codex a nested one. Neither loads one nested in a dot-folder.
  const stageIn = (parent: string) => join(parent, `.skillmoat-${id}`);
  return {
    stages: parents.map(stageIn),
    made: parents.flatMap(missingFolders).sort((a, b) => b.length - a.length),
    moves: swaps.map(({ path, put, keep = false }, index) => {
      const parent = dirname(path);
      const stage = stageIn(parent);
      const backup = join(backups, String(parents.indexOf(parent) + 1), basename(path));
      return {
        path,
        fresh: put && join(stage, `new-${index}`),
        fingerprint: put?.fingerprint,
        old: join(stage, `old-${index}`),
        backup,
        keep,
      };
    }),
    files: files.map(({ path }) => realPath(path)).map((path) => ({ path, draft: `${path}.${id}.tmp` })),
  };
}

function stage(context: Context, { path, put, carry = [] }: Swap, { fresh }: Move): void {
  if (!put || !fresh) return;
  context.progress(`Writing ${basename(path)}`);
  const { link } = put;
  const linked = link && unless(['EPERM', 'ENOTSUP', 'ENOSYS'], () => (makeLink(link, path, fresh), true));
  if (linked) return;
  writeFiles(fresh, put.files);
  for (const inner of carry) copyTree(join(path, inner), join(fresh, inner));
}

/** Windows lets anyone make a junction, but only to an absolute path. */
function makeLink(target: string, path: string, at: string): void {
  symlinkSync(process.platform === 'win32' ? resolve(dirname(path), target) : target, at, 'junction');
}

function missingFolders(folder: string): string[] {
  return existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))];
}
