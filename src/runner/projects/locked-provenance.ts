import { unless } from '../../error.ts';
import { shownAddress } from '../../project/lock-entry.ts';
import { lockedName, readLock } from '../../project/lock-file.ts';
import type { Scope } from '../../project/scope.ts';
import type { Provenance } from '../../protocol/link/skills.ts';

/** Says where the skill in a folder came from. `recorded` is the content of its provenance file. */
export type ProvenanceFinder = (folder: string, recorded: Provenance | null) => Provenance | null;

/** The lock comes first, since the command writes no provenance file. */
export function provenanceFinder(scope: Scope): ProvenanceFinder {
  const lock = unless(['invalid_lock'], () => readLock(scope));
  return (folder, recorded) => {
    const name = lock && lockedName(lock, folder);
    if (name === undefined) return recorded;
    const { source, sourceType, ref, commit, digest, originalName } = lock!.skills.get(name)!;
    const installedAt = recorded?.digest === digest ? recorded?.installedAt : undefined;
    return {
      source: shownAddress(source),
      sourceType,
      ref,
      skill: originalName ?? name,
      commit,
      digest,
      installedAt,
    };
  };
}
