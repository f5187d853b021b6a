import { randomUUID } from 'node:crypto';
import type { Context } from '../../settings/context.ts';
import { recordAudit } from '../audit/record.ts';
import { writeSetting } from '../settings/settings.ts';
import { signingKeyIn } from '../signing/signing-key.ts';
import type { StoreOptions } from '../store.ts';
import { commandLine, requireData, withStore } from './with-store.ts';

/** For a key that may have leaked. Running replicas use the new one from their next request. */
export async function rotateSigningKey(context: Context, options: StoreOptions = {}): Promise<{ fingerprint: string }> {
  await requireData(context, options);
  return withStore(context, options, async ({ db, vault }) => {
    const scope = `signing ${randomUUID()}`;
    const { fingerprint } = await signingKeyIn(vault, scope);
    await db.transaction().execute(async (tx) => {
      await writeSetting(tx, 'signingScope', scope);
      await recordAudit(tx, commandLine, { action: 'key.rotate', target: `signing key ${fingerprint}` });
    });
    return { fingerprint };
  });
}
