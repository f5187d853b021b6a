import * as z from 'zod/mini';

/** ISO 8601, in UTC. */
export const time = z.string().check(z.describe('ISO 8601, in UTC'));

export const instant = z.optional(z.iso.datetime({ offset: true }));

export const email = z
  .string()
  .check(z.trim(), z.toLowerCase(), z.maxLength(254), z.regex(z.regexes.html5Email, 'expected an email address'));

/** Typed text that may not be blank. */
export const typedText = (most: number) => z.string().check(z.trim(), z.minLength(1), z.maxLength(most));

/** A whole number in a path or query. */
export const wholeNumber = (least: number, most = 2 ** 31 - 1) =>
  z.coerce.number<number>().check(z.multipleOf(1), z.gte(least), z.lte(most));

/** Who did something. */
export const personSchema = z.object({ id: z.string(), name: z.string() });

/** Values as an edit read them. It is `stale` if one that it replaces has changed since. */
export const valuesRead = z.optional(z.record(z.string(), z.unknown()));
