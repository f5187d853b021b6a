import { gunzipSync, inflateRawSync, inflateSync } from 'node:zlib';
import { hasCode } from '../error.ts';
import { damagedArchive, type UnpackBudget } from './entry.ts';

const decoders = { gzip: gunzipSync, raw: inflateRawSync, zlib: inflateSync };

export interface Inflated {
  bytes: Buffer;
  /** What follows the end of the compressed data. */
  rest: Uint8Array;
}

/** Decompresses at most `most` bytes; `undefined` if there are more. Throws `invalid_archive` for damaged data. */
export function inflateUpTo(wrapping: keyof typeof decoders, input: Uint8Array, most: number): Inflated | undefined {
  try {
    // With `info`, zlib returns its engine too, which the types do not say.
    const { buffer, engine } = decoders[wrapping](input, { maxOutputLength: most + 1, info: true }) as unknown as {
      buffer: Buffer;
      engine: { bytesWritten: number };
    };
    return buffer.length > most ? undefined : { bytes: buffer, rest: input.subarray(engine.bytesWritten) };
  } catch (error) {
    if (hasCode(error, 'ERR_BUFFER_TOO_LARGE')) return undefined;
    if (hasCode(error, 'Z_DATA_ERROR', 'Z_BUF_ERROR', 'Z_NEED_DICT')) throw damagedArchive(error);
    throw error;
  }
}

/** Decompresses data of unknown size and charges it to the budget. Throws `too_large` as soon as that runs out. */
export function inflate(wrapping: keyof typeof decoders, input: Uint8Array, budget: UnpackBudget): Inflated {
  const inflated = inflateUpTo(wrapping, input, budget.bytesLeft);
  budget.spend(inflated?.bytes.length ?? Infinity);
  return inflated!;
}
