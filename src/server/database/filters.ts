import { sql, type Expression, type RawBuilder } from 'kysely';
import type { Queries, Filter } from './database.ts';

/** Counting stops here: a filter that has this many rows is a broad one. */
const manyRows = 2000;

export function matchingAll(filters: Filter[]): Expression<boolean> {
  return allOf(given(filters).map((filter) => conditionOf(filter)));
}

/**
 * The same condition, such that only the filter with the fewest rows can use its index; of broad ones, the first.
 * SQLite keeps no statistics here, and might read all of a busy project's runs to find the few that timed out.
 */
export async function matchingNarrowestFirst(db: Queries, table: string, all: Filter[]): Promise<Expression<boolean>> {
  const filters = given(all);
  if (filters.length < 2) return matchingAll(filters);
  const counts: number[] = [];
  for (const filter of filters) {
    const some = sql`(select 1 from ${sql.table(table)} where ${conditionOf(filter)} limit ${manyRows})`;
    const counting = db.selectFrom(some.as('found')).select(({ fn }) => fn.countAll<number>().as('count'));
    counts.push((await counting.executeTakeFirstOrThrow()).count);
  }
  const narrowest = counts.indexOf(Math.min(...counts));
  return allOf(filters.map((filter, at) => conditionOf(filter, at === narrowest ? sql`` : sql`+`)));
}

function given(filters: Filter[]): Filter[] {
  return filters.filter(([, wanted]) => wanted !== undefined);
}

function conditionOf([column, wanted]: Filter, sign = sql``): RawBuilder<boolean> {
  const values = [wanted].flat();
  return values.length === 0 ? sql`false` : sql`${sign}${sql.ref(column)} in (${sql.join(values)})`;
}

function allOf(conditions: RawBuilder<boolean>[]): Expression<boolean> {
  return sql`(${sql.join([sql`true`, ...conditions], sql` and `)})`;
}
