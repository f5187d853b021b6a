import { sql } from 'kysely';
import { now } from '../clock.ts';
import { type Queries, type Transaction, underLock } from '../database/database.ts';
import type { Store } from '../store.ts';
import { currentFirst } from './versions.ts';

/** Changes take turns, so revisions are committed in the order in which they are given out. */
export function changeDirectory<T>({ database }: Store, change: (tx: Transaction) => Promise<T>): Promise<T> {
  return underLock(database, 'directory', change);
}

export const nextRevision = sql<number>`(select coalesce(max(revision), 0) + 1 from skills)`;

/** A skill's approved versions, the current one first. */
export function approvedVersions(db: Queries, name: string) {
  return db
    .selectFrom('skillVersions as v')
    .select(['v.version', 'v.verdict'])
    .where('v.name', '=', name)
    .where('v.status', '=', 'approved')
    .orderBy(currentFirst);
}

export async function chooseCurrentVersion(tx: Transaction, name: string): Promise<void> {
  const current = await approvedVersions(tx, name).limit(1).executeTakeFirst();
  await tx
    .updateTable('skills')
    .set({
      currentVersion: current?.version ?? null,
      listed: current && current.verdict !== 'block' ? 1 : 0,
      revision: nextRevision,
      // A rescan is no update.
      updatedAt: sql`case when ${sql.ref('currentVersion')} = ${current?.version ?? 0} then ${sql.ref('updatedAt')} else ${now()} end`,
    })
    .where('name', '=', name)
    .execute();
}

interface Closing {
  name: string;
  digest: string;
  reason: string | null;
  /** Nobody, if it comes from the command line or a receipt. */
  decidedBy: string | null;
  decidedAt?: string;
}

/** Clients know a revoked copy by its digest, so no version with that digest can stay or become approved. Returns those that it closed. */
export async function closeDigest(tx: Transaction, { name, digest, decidedAt = now(), ...decided }: Closing) {
  const versions = tx.updateTable('skillVersions').where('name', '=', name).where('digest', '=', digest);
  const move = (from: 'approved' | 'pending', status: 'revoked' | 'rejected') =>
    versions
      .set({ ...decided, decidedAt, status })
      .where('status', '=', from)
      .returning('version')
      .execute();
  const closed = [...(await move('approved', 'revoked')), ...(await move('pending', 'rejected'))];
  await chooseCurrentVersion(tx, name);
  return closed.map(({ version }) => version).sort((a, b) => a - b);
}
