import type { Hash } from 'node:crypto';
import { sha256 as portableSha256 } from '@noble/hashes/sha2.js';

/** Loaded on first use: it takes a tenth of a short command's time, and many need no more than `keyOf`. */
const crypto = () => process.getBuiltinModule('node:crypto');

export function sha256(content: string | Uint8Array): string {
  return crypto().hash('sha256', content, 'hex');
}

export function createHash(algorithm = 'sha256'): Hash {
  return crypto().createHash(algorithm);
}

/** A short file name that stands for a path or URL. For many or long texts, `sha256` is faster. */
export function keyOf(text: string): string {
  return Buffer.from(portableSha256(Buffer.from(text))).toString('hex', 0, 16);
}
