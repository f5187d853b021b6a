import type { RawData } from 'ws';

/** `undefined` if it is not JSON. */
export function readJsonMessage(data: RawData): unknown {
  try {
    return JSON.parse((data as Buffer).toString());
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
