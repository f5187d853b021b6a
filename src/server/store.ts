import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Context } from '../settings/context.ts';
import type { Database, Queries } from './database/database.ts';
import { migrate } from './database/migrate.ts';
import { createLog, type Log } from './log.ts';
import { hideServerFromRuns } from './runners/server-secrets.ts';
import { keyringOf, type Keyring } from './vault/keyring.ts';
import { openVault, type Vault } from './vault/vault.ts';

export interface StoreOptions {
  /** The data folder. By default it is `server` in Skillmoat's own data folder. */
  data?: string;
}

/** All that the server keeps: its database and the keys that open it. `db.destroy()` closes it. */
export interface Store {
  folder: string;
  database: Database;
  db: Queries;
  keyring: Keyring;
  vault: Vault;
}

export async function openStore(context: Context, options: StoreOptions, log = createLog()): Promise<Store> {
  const folder = dataFolder(context, options);
  const keyring = keyringOf(folder, context.env);
  const database = await openDatabase(context, folder, log);
  try {
    await migrate(database);
    return { folder, database, db: database.db, keyring, vault: await openVault(database.db, keyring) };
  } catch (error) {
    await database.db.destroy();
    throw error;
  }
}

export function dataFolder(context: Context, { data }: StoreOptions): string {
  return resolve(context.cwd, data ?? join(context.folders.data, 'server'));
}

/** PostgreSQL if `DATABASE_URL` is set, else SQLite in the data folder. */
export async function openDatabase(context: Context, folder: string, log: Log): Promise<Database> {
  const { env } = context;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  hideServerFromRuns(context, folder, log);
  return env.DATABASE_URL
    ? (await import('./database/postgres.ts')).openPostgres(env.DATABASE_URL, log)
    : (await import('./database/sqlite.ts')).openSqlite(folder);
}
