import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { SkillmoatError } from '../../error.ts';

const version = 1;
const [nonceBytes, tagBytes] = [12, 16];

/** Encrypts with AES-256-GCM. `place` says where the result is stored: it opens nowhere else. */
export function seal(key: Uint8Array, content: Uint8Array | string, place: string): Buffer {
  const nonce = randomBytes(nonceBytes);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(place));
  return Buffer.concat([Buffer.of(version), nonce, cipher.update(content), cipher.final(), cipher.getAuthTag()]);
}

/** Throws `undecryptable` if the key or the place is wrong, or a byte was changed. */
export function unseal(key: Uint8Array, sealed: Uint8Array, place: string): Buffer {
  if (sealed[0] !== version || sealed.length < 1 + nonceBytes + tagBytes) throw undecryptable(place);
  const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(1, 1 + nonceBytes));
  decipher.setAAD(Buffer.from(place)).setAuthTag(sealed.subarray(-tagBytes));
  const content = decipher.update(sealed.subarray(1 + nonceBytes, -tagBytes));
  try {
    decipher.final();
  } catch (error) {
    throw undecryptable(place, error);
  }
  return content;
}

function undecryptable(place: string, cause?: unknown): SkillmoatError {
  return new SkillmoatError('undecryptable', `${place} cannot be decrypted: it was changed or moved`, { cause });
}
