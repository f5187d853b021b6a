import { sql } from 'kysely';
import type { Database, Transaction } from '../database/database.ts';

/**
 * Loads rows in any order, and checks what they refer to at the end. PostgreSQL keeps neither tables nor rows in
 * order of creation: `pg_restore` makes tables by name, and an update moves a row.
 */
export async function deferringReferences<T>(
  { engine }: Database,
  tx: Transaction,
  load: () => Promise<T>,
): Promise<T> {
  if (engine === 'sqlite') {
    await sql`pragma defer_foreign_keys = on`.execute(tx);
    return load();
  }
  const { rows } = await sql<{ drop: string; add: string }>`
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as "drop",
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as "add"
    from pg_constraint
    where contype = 'f' and connamespace = to_regnamespace(quote_ident(current_schema()))`.execute(tx);
  for (const { drop } of rows) await sql.raw(drop).execute(tx);
  const loaded = await load();
  for (const { add } of rows) await sql.raw(add).execute(tx);
  // Nothing else would give the planner its statistics before the first requests.
  await sql`analyze`.execute(tx);
  return loaded;
}
