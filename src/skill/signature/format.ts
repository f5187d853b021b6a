import type { JsonWebKey, KeyObject } from 'node:crypto';
import { sha256 } from '../../files/hash.ts';

export const bundleType = 'application/vnd.dev.sigstore.bundle.v0.3+json';
export const payloadType = 'application/vnd.in-toto+json';
export const statementType = 'https://in-toto.io/Statement/v1';
export const predicateType = 'https://model_signing/signature/v1.0';

/** The format leaves these out, and nothing runs them. It leaves out `.github` too, but that can hold code. */
export const inertNames = ['.gitattributes', '.gitignore'];

const hashesByCurve: Record<string, string> = { prime256v1: 'sha256', secp384r1: 'sha384', secp521r1: 'sha512' };

/** The hash that the format pairs with a key; `undefined` for a kind of key that it does not use. */
export function hashFor(key: KeyObject): string | undefined {
  return hashesByCurve[key.asymmetricKeyDetails?.namedCurve ?? ''];
}

/** The bytes that a DSSE signature covers. */
export function signedBytes(payload: Uint8Array): Buffer {
  return Buffer.concat([Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${payload.length} `), payload]);
}

/** The format names a bare key by the SHA-256 of its PEM. */
export function hintOf(publicKey: KeyObject): string {
  return sha256(publicKey.export({ type: 'spki', format: 'pem' }));
}

export function keyFingerprint(publicKey: KeyObject): string {
  return `sha256:${hintOf(publicKey)}`;
}

/** The digest of a statement's subject, from those of its files in the order in which it lists them. */
export function subjectDigest(resources: readonly { digest: string }[]): string {
  return sha256(Buffer.from(resources.map(({ digest }) => digest).join(''), 'hex'));
}

/** An uncompressed point of an elliptic curve, in the form from which Node makes a key. */
export function pointAsJwk(crv: string, point: Uint8Array): JsonWebKey {
  const both = Buffer.from(point.subarray(1));
  const [x, y] = [both.subarray(0, both.length / 2), both.subarray(both.length / 2)];
  return { kty: 'EC', crv, x: x.toString('base64url'), y: y.toString('base64url') };
}
