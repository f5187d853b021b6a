import type { Hash } from 'node:crypto';
import { sha256 as portableSha256 } from '@noble/hashes/sha2.js';

let loaded: typeof import('node:crypto') | undefined;

/** Loaded on first use: it takes a tenth of a short command's time, and many need no more than `keyOf`. */
const crypto = () => (loaded ??= process.getBuiltinModule('node:crypto'));

export function sha256(content: string | Uint8Array): string {
  return crypto().hash('sha256', content, 'hex');
}

export function createHash(algorithm = 'sha256'): Hash {
  return crypto().createHash(algorithm);
}

/** A short file name that stands for a path or URL. */
export function keyOf(text: string): string {
  return (loaded ? sha256(text) : Buffer.from(portableSha256(Buffer.from(text))).toString('hex')).slice(0, 32);
}
