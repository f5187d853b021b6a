import { join } from 'node:path';
import { keyOf } from '../../files/hash.ts';
import { realPath } from '../../files/read.ts';
import { readStateFile, stateText } from '../../files/state-file.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { Client } from '../../protocol/client.ts';
import type { Context } from '../../settings/context.ts';

/**
 * For each folder on this machine, the digest that it and the account last had in common. It tells an edit of the
 * newest version from a copy that another machine has overtaken.
 */
export interface Bases {
  of(folder: string): string | undefined;
  note(folder: string, digest: string): void;
}

export async function openBases(context: Context, api: Client): Promise<Bases> {
  const { id } = await api.getMe();
  const pathOf = (folder: string) =>
    join(context.folders.state, 'account-bases', `${keyOf(`${id} ${realPath(folder)}`)}.json`);
  const of = (folder: string) => readStateFile<{ digest: string }>(pathOf(folder))?.digest;
  return {
    of,
    note(folder, digest) {
      if (of(folder) !== digest) writeAtomically(pathOf(folder), stateText({ digest }));
    },
  };
}
