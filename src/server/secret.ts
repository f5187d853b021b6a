import { randomBytes, createHmac, timingSafeEqual } from 'node:crypto';
import { sha256 } from '../files/hash.ts';
import { ApiError } from '../protocol/errors.ts';
import type { Store } from './store.ts';
import { seal, unseal } from './vault/seal.ts';

/** A secret to hand out once, and the hash to keep. With 256 random bits, a fast hash is enough. */
export function newSecret(prefix = ''): { secret: string; hash: string } {
  const secret = prefix + randomBytes(32).toString('base64url');
  return { secret, hash: sha256(secret) };
}

/** A secret that an outside sender signs with. It must be read again, so it is sealed, not hashed. Call it before a transaction. */
export async function newSigningSecret({ vault }: Store, place: string): Promise<{ secret: string; sealed: Buffer }> {
  const { secret } = newSecret('sms_');
  return { secret, sealed: seal(await vault.keyOf('signatures'), secret, place) };
}

/** Throws 401 unless `signature` is `sha256=` and the hex HMAC of the parts. */
export async function requireSignature(
  { vault }: Store,
  { sealed, place }: { sealed: Uint8Array; place: string },
  signature: string | null,
  parts: Iterable<string | Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  const given = /^sha256=([\da-f]{64})$/i.exec(signature ?? '')?.[1];
  if (!given) throw badSignature();
  const hmac = createHmac('sha256', unseal(await vault.keyOf('signatures'), sealed, place));
  for await (const part of parts) hmac.update(part);
  if (!timingSafeEqual(hmac.digest(), Buffer.from(given, 'hex'))) throw badSignature();
}

/** Also the answer where nothing has that address, so that it tells a stranger nothing. */
export function badSignature(message = 'the signature is wrong'): ApiError {
  return new ApiError(401, 'unauthenticated', message);
}
