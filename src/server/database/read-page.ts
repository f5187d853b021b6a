import { sql, type SelectQueryBuilder } from 'kysely';
import { ApiError } from '../../protocol/errors.ts';
import type { Page, Paging } from '../../protocol/paging.ts';
import type { Row } from './database.ts';

interface Order {
  /** Columns that together tell rows apart. Each must be selected under its own name. */
  by: Record<string, 'text' | 'integer'>;
  descending?: boolean;
}

/**
 * One page of a query. The cursor is the last row's key, so rows added meanwhile shift nothing.
 *
 * @example readPage(db.selectFrom('audit').selectAll(), query, { by: { id: 'integer' }, descending: true }, toEntry)
 */
export async function readPage<DB, From extends keyof DB, Selected, Item>(
  query: SelectQueryBuilder<DB, From, Selected>,
  { limit, cursor }: Paging,
  { by, descending = false }: Order,
  toItem: (row: Selected) => Item,
): Promise<Page<Item>> {
  const columns = Object.keys(by);
  if (cursor !== undefined) {
    const key = sql.join(columns.map((column) => sql.ref(column)));
    const last = sql.join(readCursor(cursor, Object.values(by)));
    query = query.where(sql<boolean>`(${key}) ${sql.raw(descending ? '<' : '>')} (${last})`);
  }
  for (const column of columns) query = query.orderBy(sql.ref(column), descending ? 'desc' : 'asc');
  const rows = (await query.limit(limit + 1).execute()) as Selected[];
  const last = rows.length > limit ? (rows[limit - 1] as Row) : undefined;
  return {
    items: rows.slice(0, limit).map(toItem),
    next: last ? writeCursor(columns.map((column) => last[column.split('.').at(-1)!])) : null,
  };
}

/** For a ranking, which has no key to go on from: where the page starts. */
export function offsetOf({ cursor }: Paging): number {
  return cursor === undefined ? 0 : Number(readCursor(cursor, ['integer'])[0]);
}

export function nextOffset(paging: Paging, hasMore: boolean): string | null {
  return hasMore ? writeCursor([offsetOf(paging) + paging.limit]) : null;
}

function writeCursor(values: unknown[]): string {
  return Buffer.from(values.map(String).join('\0')).toString('base64url');
}

function readCursor(cursor: string, types: Order['by'][string][]): (string | number)[] {
  const values = Buffer.from(cursor, 'base64url').toString().split('\0');
  if (values.length !== types.length || values.some((value, at) => types[at] === 'integer' && !/^\d{1,9}$/.test(value)))
    throw new ApiError(400, 'invalid_request', 'cursor: it is not one that this list gave out');
  return values.map((value, at) => (types[at] === 'integer' ? Number(value) : value));
}
