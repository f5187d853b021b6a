import { sql, type Expression } from 'kysely';
import type { Queries } from './database.ts';
import type { Tables } from './tables.ts';

const mostValues = 1000;

/**
 * What someone who filters by typing means: exactly that value if a row has it, else those that hold it in any case.
 * For a column that leads an index and has few different values.
 */
export async function valuesMeant(db: Queries, table: keyof Tables, column: string, typed: string): Promise<string[]> {
  if (await hasValue(db, table, column, typed)) return [typed];
  const [from, value] = [sql.table(table), sql.ref(column)];
  // It hops from value to value in the index, where `distinct` would read every row.
  const { rows } = await sql<{ found: string | null }>`with recursive hops(found) as (
      select min(${value}) from ${from}
      union all select (select min(${value}) from ${from} where ${value} > hops.found) from hops where hops.found is not null
    ) select found from hops`.execute(db);
  const part = typed.toLowerCase();
  return rows.flatMap(({ found }) => (found?.toLowerCase().includes(part) ? found : [])).slice(0, mostValues);
}

export async function hasValue(db: Queries, table: keyof Tables, column: string, value: string): Promise<boolean> {
  const { rows } = await sql`select 1 from ${sql.table(table)} where ${sql.ref(column)} = ${value} limit 1`.execute(db);
  return rows.length > 0;
}

const beyondAscii = /\P{ASCII}/gu;
const likeSyntax = /[!%_]/g;

/** The condition that a column holds some text, in any case. It can use no index. */
export function holding(column: string, typed: string): Expression<boolean> {
  const part = typed.toLowerCase();
  let text = sql`${sql.ref(column)}`;
  // SQLite's `lower` knows only ASCII.
  for (const letter of new Set(part.match(beyondAscii)))
    if (letter.toUpperCase() !== letter) text = sql`replace(${text}, ${letter.toUpperCase()}, ${letter})`;
  return sql`lower(${text}) like ${`%${part.replace(likeSyntax, '!$&')}%`} escape '!'`;
}
