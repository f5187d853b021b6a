import type { ExportedSkill } from '../../protocol/account.ts';
import { pieceBytes, readBlobs } from '../database/blobs.ts';
import type { Store } from '../store.ts';
import { newestOf } from './queries.ts';
import { openArchive, openSummary, type StoredSkill } from './sealed-skill.ts';

export function keyOfMember({ vault }: Pick<Store, 'vault'>, userId: string): Promise<Buffer> {
  return vault.keyOf(`member/${userId}`);
}

/** The newest version of each of a member's skills, by name. It holds a few small ones at a time, or one large. */
export async function* exportSkills(store: Pick<Store, 'db' | 'vault'>, userId: string): AsyncGenerator<ExportedSkill> {
  const key = await keyOfMember(store, userId);
  for (const batch of inBatches(await newestOf(store.db, userId).orderBy('name').execute())) {
    const blobs = await readBlobs(
      store.db,
      batch.map(({ blobId }) => blobId),
    );
    for (const row of batch) {
      const sealed = blobs.get(row.blobId);
      // It was deleted after the list was read.
      if (!sealed?.length && !(await newestOf(store.db, userId).where('blobId', '=', row.blobId).executeTakeFirst()))
        continue;
      yield { ...openSummary(key, row), archive: openArchive(key, row, sealed ?? Buffer.of()).toString('base64') };
    }
  }
}

function inBatches(rows: StoredSkill[]): StoredSkill[][] {
  const batches: StoredSkill[][] = [];
  let room = 0;
  for (const row of rows) {
    if ((room -= row.storedBytes) < 0) {
      batches.push([]);
      room = 2 * pieceBytes - row.storedBytes;
    }
    batches.at(-1)!.push(row);
  }
  return batches;
}
