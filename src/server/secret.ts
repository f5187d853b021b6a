import { randomBytes } from 'node:crypto';
import { sha256 } from '../files/hash.ts';

/** A secret to hand out once, and the hash to keep. With 256 random bits, a fast hash is enough. */
export function newSecret(prefix = ''): { secret: string; hash: string } {
  const secret = prefix + randomBytes(32).toString('base64url');
  return { secret, hash: sha256(secret) };
}
