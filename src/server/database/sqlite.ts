import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { Kysely, sql, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import { unless } from '../../error.ts';
import { exclusively } from '../../files/exclusively.ts';
import { databaseName, type Database, type Row, type Transaction } from './database.ts';
import { matchingNarrowestFirst } from './filters.ts';
import { SqliteDriver } from './sqlite-driver.ts';
import type { Tables } from './tables.ts';

export async function openSqlite(folder: string): Promise<Database> {
  const path = join(folder, databaseName);
  // Switching a new file to WAL does not wait for another process that is doing the same.
  const driver = await exclusively(join(folder, 'claims'), () => {
    createPrivately(path);
    return new SqliteDriver(path);
  });
  const db = new Kysely<Tables>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  });
  return {
    engine: 'sqlite',
    db,
    types: { serial: sql`integer primary key autoincrement`, bytes: sql`blob`, key: sql`text` },
    matching: (table, filters) => matchingNarrowestFirst(db, table, filters),

    // One transaction runs at a time already.
    lock: async () => {},
    async makeAppendOnly(tx, table) {
      for (const change of ['update', 'delete']) await refuse(tx, table, change);
    },
    async despiteAppendOnly(tx, table, change) {
      await sql`drop trigger ${sql.id(`${table}_no_delete`)}`.execute(tx);
      await change();
      await refuse(tx, table, 'delete');
    },
    async tableNames(tx) {
      const { rows } = await sql<{ name: string }>`
        select name from sqlite_master where type = 'table' and name not like 'sqlite_%' order by rowid`.execute(tx);
      return rows.map(({ name }) => name);
    },
    async *readTable(tx, table) {
      for (let after: unknown = 0; ;) {
        const { rows } = await sql<Row>`
          select rowid as _position, * from ${sql.table(table)} where rowid > ${after} order by rowid limit 50`.execute(
          tx,
        );
        if (rows.length === 0) return;
        after = rows.at(-1)!._position;
        yield rows.map(({ _position, ...row }) => row);
      }
    },
    dropRemnants: () => driver.emptyLog(),
    // SQLite counts on from the highest id by itself.
    resumeSerials: async () => {},
  };
}

async function refuse(tx: Transaction, table: string, change: string): Promise<void> {
  await sql`create trigger ${sql.id(`${table}_no_${change}`)} before ${sql.raw(change)} on ${sql.table(table)}
    begin select raise(abort, ${sql.lit(`${table} is append-only`)}); end`.execute(tx);
}

/** An existing file is left unopened: closing it would drop the locks that this process holds on it. */
function createPrivately(path: string): void {
  unless(['EEXIST'], () => closeSync(openSync(path, 'wx', 0o600)));
}
