import type { Clone } from '../../programs/clones.ts';

/** What a conversation's earlier calls left behind that bears on later ones. */
export interface Traces {
  /** Projects that were cloned, each with its absolute folder. Running one is running a package. */
  clones: Clone[];
  /** Git remotes that were added or pointed elsewhere, and so are not the project's own. */
  remotes: string[];
  /** Files outside the project that were made, so that nothing is lost if they are overwritten. */
  created: string[];
}

export function joinTraces(...all: Partial<Traces>[]): Traces {
  return {
    clones: all.flatMap(({ clones = [] }) => clones),
    remotes: all.flatMap(({ remotes = [] }) => remotes),
    created: all.flatMap(({ created = [] }) => created),
  };
}

/** What `after` holds beyond the traces that it grew from, if anything. */
export function newTraces(before: Traces, after: Traces): Traces | undefined {
  const added = {
    clones: after.clones.slice(before.clones.length),
    remotes: after.remotes.slice(before.remotes.length),
    created: after.created.slice(before.created.length),
  };
  return Object.values(added).some(({ length }) => length > 0) ? added : undefined;
}
