import { join } from 'node:path';
import { realPath } from '../../files/read.ts';
import { readStateFile, stateText } from '../../files/state-file.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { isPinned } from '../../project/lock-entry.ts';
import { readLock } from '../../project/lock-file.ts';
import { Placements } from '../../project/placements.ts';
import { globalScope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { sortedUnique } from '../../text/order.ts';

/** The user's skills that `provision` installed for a set. It removes no other, not even one that a set once held. */
export function readSetSkills(context: Context): string[] {
  return readStateFile<{ skills: string[] }>(pathOf(context))?.skills ?? [];
}

export function writeSetSkills(context: Context, names: Iterable<string>): void {
  const skills = sortedUnique(names);
  if (skills.join() !== readSetSkills(context).join()) writeAtomically(pathOf(context), stateText({ skills }));
}

/** With links resolved. */
export function foldersOfSetSkills(context: Context): string[] {
  const scope = globalScope(context);
  const [names, placements] = [readSetSkills(context), new Placements(context, scope)];
  if (names.length === 0) return [];
  return [...readLock(scope).skills].flatMap(([name, entry]) =>
    names.includes(name) && isPinned(entry) ? placements.of(name, entry).map(({ path }) => realPath(path)) : [],
  );
}

function pathOf(context: Context): string {
  return join(context.folders.state, 'set-skills.json');
}
