import { createHash, createPublicKey, type KeyObject } from 'node:crypto';
import { p256, p384, p521 } from '@noble/curves/nist.js';
import { hintOf, pointAsJwk } from './format.ts';

const curves = [
  { curve: p256, name: 'P-256', hash: 'sha256' },
  { curve: p384, name: 'P-384', hash: 'sha384' },
  { curve: p521, name: 'P-521', hash: 'sha512' },
];

/** A source's skills mostly share one key, and recovering it costs far more than checking a signature with it. */
let last: KeyObject | undefined;

/**
 * A signature by a bare key holds only that key's hash, its hint, which anyone could copy. Finding the key that has it,
 * and checking the signature with that, is what proves that two versions have one signer.
 */
export function keyWithHint(hint: string, message: Buffer, signature: Buffer): KeyObject | undefined {
  if (!last || hintOf(last) !== hint) last = keysThatFit(message, signature).find((key) => hintOf(key) === hint);
  return last;
}

/** The two public keys under which an ECDSA signature is valid. */
function keysThatFit(message: Buffer, signature: Buffer): KeyObject[] {
  for (const { curve, name, hash } of curves) {
    const digest = createHash(hash).update(message).digest();
    try {
      const parsed = curve.Signature.fromBytes(signature, 'der');
      return [0, 1].map((parity) => keyAt(name, parsed.addRecoveryBit(parity).recoverPublicKey(digest).toBytes(false)));
    } catch {
      // Its numbers are too large for this curve, or name no point on it.
    }
  }
  return [];
}

function keyAt(crv: string, uncompressedPoint: Uint8Array): KeyObject {
  return createPublicKey({ format: 'jwk', key: pointAsJwk(crv, uncompressedPoint) });
}
