import { setImmediate as otherWork } from 'node:timers/promises';
import { underLock, type Database, type Queries } from '../database/database.ts';
import { variantsAtOnce, type StoredCopy } from './fleet.ts';
import { inventoryLock } from './settings.ts';

const machinesAtOnce = 200;

/** Deletes the variants of skills that no machine has any longer. */
export async function deleteUnheldVariants(database: Database): Promise<void> {
  const { db } = database;
  const unheld = new Set((await db.selectFrom('skillVariants').select('id').execute()).map(({ id }) => id));
  const revision = await strikeOutHeld(db, unheld, 0);
  if (unheld.size === 0) return;
  await underLock(database, inventoryLock, async (tx) => {
    // Reports wait only while those that came meanwhile are read.
    await strikeOutHeld(tx, unheld, revision);
    for (const ids = [...unheld]; ids.length > 0;)
      await tx.deleteFrom('skillVariants').where('id', 'in', ids.splice(0, variantsAtOnce)).execute();
  });
}

/** Reads the reports after a revision, and resolves to the last. */
async function strikeOutHeld(db: Queries, ids: Set<string>, after: number): Promise<number> {
  const reports = db.selectFrom('machines').select(['revision', 'copies']).orderBy('revision').limit(machinesAtOnce);
  for (let revision = after; ; await otherWork()) {
    const rows = await reports.where('revision', '>', revision).execute();
    if (rows.length === 0) return revision;
    for (const { copies } of rows) for (const [id] of JSON.parse(copies) as StoredCopy[]) ids.delete(id);
    revision = rows.at(-1)!.revision;
  }
}
