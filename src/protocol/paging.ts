import * as z from 'zod/mini';
import { wholeNumber } from './fields.ts';

/** Spread into a list's query. `cursor` is the previous page's `next`. */
export const paging = {
  limit: z._default(wholeNumber(1, 500), 50),
  cursor: z.optional(z.string().check(z.maxLength(1024))),
};

export const pagingQuery = z.object(paging);
export type Paging = z.output<typeof pagingQuery>;

export interface Page<Item> {
  items: Item[];
  /** `null` on the last page. */
  next: string | null;
}

export function page<Item extends z.core.$ZodType>(item: Item) {
  return z.object({ items: z.array(item), next: z.nullable(z.string()) });
}
