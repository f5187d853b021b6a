import { resolve } from 'node:path';
import { unless } from '../../error.ts';
import { lockedName, readLock, type Lock } from '../../project/lock-file.ts';
import { findOnDisk } from '../../project/peer-copy.ts';
import { Placements } from '../../project/placements.ts';
import { globalScope, projectScope, type Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import type { Origin } from '../../sources/source.ts';

/** The skills that a user has already. A dependency neither replaces nor shadows one of them. */
export interface AtHand {
  /** The name under which the lock has the skill in this folder of this source. */
  lockedAs(origin: Origin, folder: string): string | undefined;
  /** For a project, the same in the user's lock, unless the project has a namesake. */
  usersOwn?: AtHand['lockedAs'];
  /** Whether any skill has this name, in the project or among the user's own. */
  isTaken(name: string): boolean;
}

export const nothingAtHand: AtHand = { lockedAs: () => undefined, isTaken: () => false };

export function skillsAtHand(context: Context, scope: Scope, lock: Lock): AtHand {
  let places: Placements[] | undefined;
  const user = globalScope(context);
  const inUsers = namesByFolder(user, () => unless(['invalid_lock'], () => readLock(user)));
  const usersOwn: AtHand['lockedAs'] = (origin, folder) => {
    const name = inUsers(origin, folder);
    return name && findOnDisk(new Placements(context, scope), name).length === 0 ? name : undefined;
  };
  return {
    lockedAs: namesByFolder(scope, () => lock),
    usersOwn: scope.kind === 'project' ? usersOwn : undefined,
    isTaken(name) {
      places ??= [projectScope(context), user].map((each) => new Placements(context, each));
      return lockedName(lock, name) !== undefined || places.some((each) => findOnDisk(each, name).length > 0);
    },
  };
}

function namesByFolder(scope: Scope, lockOf: () => Lock | undefined): AtHand['lockedAs'] {
  const placeOf = ({ source, sourceType }: Origin, folder: string) =>
    sourceType === 'local' ? resolve(scope.root, source, folder) : `${sourceType} ${source.toLowerCase()} ${folder}`;
  let names: Map<string, string> | undefined;
  return (origin, folder) => {
    names ??= new Map(
      [...(lockOf()?.skills ?? [])].map(([name, entry]) => [
        placeOf(entry, entry.skillPath === undefined ? (entry.originalName ?? name) : parentPath(entry.skillPath)),
        name,
      ]),
    );
    return names.get(placeOf(origin, folder));
  };
}
