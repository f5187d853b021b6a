import { createECDH, createHmac, createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { keyFingerprint, pointAsJwk } from '../../skill/signature/format.ts';
import { readSetting } from '../settings/settings.ts';
import type { Store } from '../store.ts';

export interface ServerKey {
  privateKey: KeyObject;
  /** As PEM. */
  publicKey: string;
  fingerprint: string;
}

/** The data key that every server has had from its first start, and so every backup, of release 0.1.0 too. */
const firstScope = 'sessions';

/** The key is derived from a data key, so every replica has it, a restore keeps it, and a new master key leaves it alone. */
export async function signingKeyOf({ db, vault }: Store): Promise<ServerKey> {
  return signingKeyIn(vault, (await readSetting(db, 'signingScope')) ?? firstScope);
}

export async function signingKeyIn(vault: Store['vault'], scope: string): Promise<ServerKey> {
  const secret = createHmac('sha256', await vault.keyOf(scope))
    .update('signing key')
    .digest();
  // Below 2^255, and so below the order of the curve.
  secret[0]! &= 0x7f;
  const pair = createECDH('prime256v1');
  pair.setPrivateKey(secret);
  const jwk = { ...pointAsJwk('P-256', pair.getPublicKey()), d: secret.toString('base64url') };
  const privateKey = createPrivateKey({ format: 'jwk', key: jwk });
  const publicKey = createPublicKey(privateKey);
  return {
    privateKey,
    publicKey: publicKey.export({ type: 'spki', format: 'pem' }).toString(),
    fingerprint: keyFingerprint(publicKey),
  };
}
