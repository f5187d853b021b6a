import { resolve } from 'node:path';
import { unless } from '../../error.ts';
import { isPinned, type LockEntry } from '../../project/lock-entry.ts';
import { lockedName, readLock, type Lock } from '../../project/lock-file.ts';
import { findOnDisk } from '../../project/peer-copy.ts';
import { Placements } from '../../project/placements.ts';
import { globalScope, projectScope, type Scope } from '../../project/scope.ts';
import { overallStatus, placementStatuses } from '../../project/status.ts';
import type { Context } from '../../settings/context.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { patchOf } from '../../sources/adapt/adaptation.ts';
import type { Origin } from '../../sources/source.ts';

/** The skills that a user has already. A dependency neither replaces nor shadows one of them. */
export interface AtHand {
  /** The name under which the lock has the skill in this folder of this source. */
  lockedAs(origin: Origin, folder: string): string | undefined;
  /**
   * If all that has this name is the same skill, locked in other scopes: the digests that its source had for them, with
   * none for a patched or edited one. A copy of that version shadows nothing, and teammates and other projects need it.
   */
  lockedElsewhere?(origin: Origin, folder: string, name: string): (string | undefined)[] | undefined;
  /** Whether any skill has this name, in the project or among the user's own. */
  isTaken(name: string): boolean;
}

export const nothingAtHand: AtHand = { lockedAs: () => undefined, isTaken: () => false };

export function skillsAtHand(context: Context, scope: Scope, lock: Lock): AtHand {
  let places: Placements[] | undefined;
  const placesWith = (name: string) => {
    places ??= [projectScope(context), globalScope(context)].map((each) => new Placements(context, each));
    return places.filter((each) => findOnDisk(each, name).length > 0);
  };
  return {
    lockedAs: namesByFolder(scope, lock),
    lockedElsewhere(origin, folder, name) {
      if (lockedName(lock, name) !== undefined) return undefined;
      const digests = [];
      for (const other of placesWith(name)) {
        const its = unless(['invalid_lock'], () => readLock(other.scope));
        if (!its || namesByFolder(other.scope, its)(origin, folder) !== name) return undefined;
        digests.push(unchangedVersion(other, name, its.skills.get(name)!));
      }
      return digests;
    },
    isTaken: (name) => lockedName(lock, name) !== undefined || placesWith(name).length > 0,
  };
}

/** The digest that a locked skill had in its source, unless it has been patched or edited. */
function unchangedVersion(placements: Placements, name: string, entry: LockEntry): string | undefined {
  if (!isPinned(entry) || patchOf(entry)) return undefined;
  const isEdited = overallStatus(placementStatuses(entry, placements.of(name, entry))) === 'modified';
  return isEdited ? undefined : (entry.sourceDigest ?? entry.digest);
}

/** Why a needed skill stays out, to follow its name. `undefined` if its name is free for it. */
export async function clashOf(
  atHand: AtHand,
  { name, origin, folder }: { name: string; origin: Origin; folder: string },
  digestOf: () => Promise<string | undefined>,
): Promise<string | undefined> {
  if (!atHand.isTaken(name)) return undefined;
  const others = atHand.lockedElsewhere?.(origin, folder, name);
  if (!others) return anotherOfThatName;
  const digest = await digestOf();
  if (digest && others.every((other) => other === digest)) return undefined;
  return '; you have another version of it in another scope, which this would shadow: add it by name to have both';
}

export const anotherOfThatName = '; you have another of that name, which is left as it is';

function namesByFolder(scope: Scope, lock: Lock): AtHand['lockedAs'] {
  const placeOf = ({ source, sourceType }: Origin, folder: string) =>
    sourceType === 'local' ? resolve(scope.root, source, folder) : `${sourceType} ${source.toLowerCase()} ${folder}`;
  let names: Map<string, string> | undefined;
  return (origin, folder) => {
    names ??= new Map(
      [...lock.skills].map(([name, entry]) => [
        placeOf(entry, entry.skillPath === undefined ? (entry.originalName ?? name) : parentPath(entry.skillPath)),
        name,
      ]),
    );
    return names.get(placeOf(origin, folder));
  };
}
