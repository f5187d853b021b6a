import { now } from '../clock.ts';
import type { Transaction } from '../database/database.ts';
import { chooseCurrentVersion } from './change.ts';

interface Closing {
  name: string;
  digest: string;
  reason: string | null;
  /** Nobody, if it comes from the command line or a receipt. */
  decidedBy: string | null;
  decidedAt?: string;
}

/** Clients know a revoked copy by its digest, so no version with that digest can stay or become approved. */
export async function closeDigest(tx: Transaction, { name, digest, decidedAt = now(), ...decided }: Closing) {
  const versions = tx.updateTable('skillVersions').where('name', '=', name).where('digest', '=', digest);
  const move = (from: 'approved' | 'pending', status: 'revoked' | 'rejected') =>
    versions
      .set({ ...decided, decidedAt, status })
      .where('status', '=', from)
      .execute();
  await move('approved', 'revoked');
  await move('pending', 'rejected');
  await chooseCurrentVersion(tx, name);
}
