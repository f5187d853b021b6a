import { isUtf8 } from 'node:buffer';

/** A file's text with every byte kept; `undefined` if it is binary. A file that is not there is empty. */
export function textOf(bytes: Uint8Array = new Uint8Array()): string | undefined {
  return isUtf8(bytes) && !bytes.includes(0) ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes) : undefined;
}
