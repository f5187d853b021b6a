import { randomBytes } from 'node:crypto';
import { SkillmoatError } from '../../error.ts';
import type { Queries, Transaction } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';
import type { Keyring } from './keyring.ts';
import { seal, unseal } from './seal.ts';

/** Envelope encryption: each scope, such as one member, has a data key, which is stored wrapped by the master key. */
export interface Vault {
  /** The key to `seal` a scope's content with. It is made on first use, so call this before a transaction, not in one. */
  keyOf(scope: string): Promise<Buffer>;
  /** Wraps every data key with the keyring's first key. Content is not touched. */
  rewrap(tx: Transaction): Promise<{ keyId: string; rewrapped: number }>;
}

export async function openVault(db: Queries, keyring: Keyring): Promise<Vault> {
  await requireKeys(db, keyring);
  if (keyring.read().length === 0) await keyring.add?.({ ifEmpty: true });

  const unwrap = ({ scope, masterKeyId, wrapped }: Tables['dataKeys']) =>
    unseal(masterKey(keyring, masterKeyId), wrapped, `the key of ${scope}`);
  const wrap = (scope: string, key: Buffer, master = keyring.read()[0]!) => ({
    scope,
    masterKeyId: master.id,
    wrapped: seal(master.secret, key, `the key of ${scope}`),
  });

  const known = new Map<string, Buffer>();
  const keyOf = async (scope: string): Promise<Buffer> => {
    while (!known.has(scope)) {
      const row = await db.selectFrom('dataKeys').selectAll().where('scope', '=', scope).executeTakeFirst();
      if (row) known.set(scope, unwrap(row));
      else
        await db
          .insertInto('dataKeys')
          .values(wrap(scope, randomBytes(32)))
          .onConflict((conflict) => conflict.doNothing())
          .execute();
    }
    return known.get(scope)!;
  };
  // With one key always there, a replica that has the wrong master key fails now and not on some later request.
  await keyOf('sessions');

  return {
    keyOf,
    async rewrap(tx) {
      const master = keyring.read()[0]!;
      const stale = await tx.selectFrom('dataKeys').selectAll().where('masterKeyId', '!=', master.id).execute();
      for (const row of stale)
        await tx
          .updateTable('dataKeys')
          .set(wrap(row.scope, unwrap(row), master))
          .where('scope', '=', row.scope)
          .execute();
      return { keyId: master.id, rewrapped: stale.length };
    },
  };
}

/** Throws `wrong_key` unless the keyring opens all that the database holds. */
export async function requireKeys(db: Queries, keyring: Keyring): Promise<void> {
  const inUse = await db.selectFrom('dataKeys').select('masterKeyId').distinct().execute();
  for (const { masterKeyId } of inUse) masterKey(keyring, masterKeyId);
}

/** The keyring is read each time, so a running server follows `admin rotate-key`. */
function masterKey(keyring: Keyring, id: string): Buffer {
  const key = keyring.read().find((candidate) => candidate.id === id);
  if (key) return key.secret;
  throw new SkillmoatError('wrong_key', `the data is encrypted with the key ${id}, which is not in ${keyring.place}`, {
    hint: "put the server's keys.json in the data folder, or its keys in SKILLMOAT_KEY; every replica needs the same",
  });
}
