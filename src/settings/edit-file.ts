import { isUtf8 } from 'node:buffer';
import { readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { exclusively } from '../files/exclusively.ts';
import { keyOf } from '../files/hash.ts';
import { readBytes, realPath, statOf } from '../files/read.ts';
import { removeDeadDrafts, writeAtomically } from '../files/write-atomically.ts';
import type { Context } from './context.ts';
import { noteMaking, unmake, wasMadeHere } from './made-here.ts';

export type Settings = Record<string, unknown>;

/** Changes the parsed settings in place. If it throws, the file stays as it is. `madeHere`: an earlier edit made the file. */
export type Change = (settings: Settings, file: { madeHere: boolean }) => void;

export interface EditOptions {
  /** Tell whether the file would change, and leave it. */
  dryRun?: boolean;
}

export interface SettingsFormat {
  /** Throws `invalid_settings` for a broken file. */
  parse(path: string, text: string): Settings;
  /** The text that holds `after`, as close to `text` as it can be. */
  patch(text: string, before: Settings, after: Settings): string;
}

/**
 * Edits a file that belongs to someone else: one process at a time, whole or not at all. A file that an edit made goes
 * again with the edit that empties it. Resolves to whether it changed.
 */
export async function editFile(
  context: Context,
  path: string,
  format: SettingsFormat,
  change: Change,
  { dryRun }: EditOptions = {},
): Promise<boolean> {
  const destination = destinationOf(path);
  const edit = () => {
    if (!dryRun) removeDeadDrafts(dirname(destination), basename(destination));
    const existing = readBytes(destination);
    const bytes = existing ?? Buffer.alloc(0);
    const madeHere = wasMadeHere(context, destination);
    if (!isUtf8(bytes))
      throw new SkillmoatError('invalid_settings', `${path} is not UTF-8 text`, { hint: 'save it as UTF-8' });
    const original = bytes.toString();
    const mark = original.startsWith('\ufeff') ? '\ufeff' : '';
    const text = original.slice(mark.length);

    const [before, after] = [format.parse(path, text), format.parse(path, text)];
    change(after, { madeHere });
    if (sameValue(before, after)) return false;
    const edited = format.patch(text, before, after);
    if (!sameValue(format.parse(path, edited), after)) {
      throw new SkillmoatError('cannot_edit_settings', `${path} is laid out in a way that cannot be edited safely`, {
        hint: 'make the change by hand; the file was left as it is',
      });
    }
    if (dryRun) return true;
    if (!existing) noteMaking(context, destination);
    if (madeHere && /^[\s{}]*$/.test(edited)) unmake(context, destination);
    else writeAtomically(destination, mark + edited);
    return true;
  };
  if (dryRun) return edit();
  return exclusively(join(context.folders.state, 'edits', keyOf(destination)), edit, { progress: context.progress });
}

/** Equality of parsed settings, whatever the order of keys. A key set to `undefined` is absent. */
export function sameValue(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return Object.is(a, b);
  if (a instanceof Date || b instanceof Date) return Number(a) === Number(b);
  const keys = new Set([...Object.keys(a), ...Object.keys(b)]);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    [...keys].every((key) => sameValue((a as Settings)[key], (b as Settings)[key]))
  );
}

/** How one list becomes another: the indexes that go, and the items that join at the end. The rest pair up in order. */
export function alignLists(was: unknown[], now: unknown[]): { removed: number[]; added: unknown[] } {
  const removed: number[] = [];
  was.forEach((item, index) => {
    const position = index - removed.length;
    const isWanted = (candidate: unknown) => sameValue(candidate, now[position]);
    if (position === now.length || (!isWanted(item) && was.slice(index + 1).some(isWanted))) removed.push(index);
  });
  return { removed, added: now.slice(was.length - removed.length) };
}

/** A link to a file that does not exist yet is written through too. */
function destinationOf(path: string): string {
  const real = realPath(path);
  return statOf(real)?.isSymbolicLink() ? resolve(dirname(real), readlinkSync(real)) : real;
}
