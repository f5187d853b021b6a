import * as z from 'zod/mini';
import { typedText } from './fields.ts';

/** An IANA name, such as `Europe/Berlin`. */
export const timeZone = typedText(64).check(z.refine(isTimeZone, 'expected a time zone such as Europe/Berlin'));

function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}
