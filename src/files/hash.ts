import { hash } from 'node:crypto';

export function sha256(content: string | Uint8Array): string {
  return hash('sha256', content, 'hex');
}

/** A short file name that stands for a path or URL. */
export function keyOf(text: string): string {
  return sha256(text).slice(0, 32);
}
