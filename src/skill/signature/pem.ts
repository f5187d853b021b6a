import { createPublicKey, X509Certificate, type KeyObject } from 'node:crypto';
import { SkillmoatError } from '../../error.ts';

const pemBlock = /-----BEGIN (CERTIFICATE|PUBLIC KEY)-----([^-]*)-----END \1-----/g;

export interface PublicPem {
  certificates: X509Certificate[];
  keys: KeyObject[];
}

/** Every certificate and public key in a PEM text, however its lines were broken. It throws if there is none. */
export function parsePublicPem(text: string, place: string): PublicPem {
  const found: PublicPem = { certificates: [], keys: [] };
  for (const [, label, body] of text.matchAll(pemBlock)) {
    const der = Buffer.from(body!, 'base64');
    try {
      if (label === 'CERTIFICATE') found.certificates.push(new X509Certificate(der));
      else found.keys.push(createPublicKey({ key: der, format: 'der', type: 'spki' }));
    } catch (cause) {
      throw new SkillmoatError('invalid_pem', `${place} holds a damaged ${label!.toLowerCase()}`, { cause });
    }
  }
  if (found.certificates.length + found.keys.length > 0) return found;
  throw new SkillmoatError('invalid_pem', `${place} holds no certificate or public key as PEM in UTF-8`, {
    hint: text.includes('PRIVATE KEY') ? '`openssl pkey -in FILE -pubout` gives the public half of a key' : undefined,
  });
}
