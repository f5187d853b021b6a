import { SkillmoatError } from '../../error.ts';
import type { Context } from '../../settings/context.ts';
import { recordAudit } from '../audit/record.ts';
import type { StoreOptions } from '../store.ts';
import { commandLine, requireData, withStore } from './with-store.ts';

export interface Rotation {
  keyId: string;
  /** How many data keys were wrapped anew. */
  rewrapped: number;
  /** The file or variable that holds the master keys. */
  place: string;
}

/** Moves all data to a new master key. That key is on disk before anything uses it, and old ones stay for old backups. */
export async function rotateKey(context: Context, options: StoreOptions = {}): Promise<Rotation> {
  await requireData(context, options);
  return withStore(context, options, async ({ db, keyring, vault }) => {
    context.progress('Moving the data to a new key');
    await keyring.add?.();
    return db.transaction().execute(async (tx) => {
      const rotation = await vault.rewrap(tx);
      if (rotation.rewrapped === 0) {
        throw new SkillmoatError('no_new_key', `the data is already under the first key of ${keyring.place}`, {
          hint: 'give every replica SKILLMOAT_KEY=NEW,OLD (`openssl rand -base64 32` makes a key), then run this again',
        });
      }
      await recordAudit(tx, commandLine, { action: 'key.rotate', target: rotation.keyId });
      return { ...rotation, place: keyring.place };
    });
  });
}
