import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import type { Context } from '../../settings/context.ts';
import type { Actor } from '../audit/record.ts';
import { databaseName, type Database } from '../database/database.ts';
import { createLog } from '../log.ts';
import { dataFolder, openDatabase, openStore, type Store, type StoreOptions } from '../store.ts';

export const commandLine: Actor = { id: null, name: 'command line' };

/** Works on a server's data, whether or not the server is running. */
export async function withStore<T>(
  context: Context,
  options: StoreOptions,
  work: (store: Store) => Promise<T>,
): Promise<T> {
  const store = await openStore(context, options);
  try {
    return await work(store);
  } finally {
    await store.db.destroy();
  }
}

/**
 * Works on a server's database as it is, with no migration and no key. A mistyped folder or database must not become
 * an empty server that is then backed up in place of the real one.
 */
export async function withExistingData<T>(
  context: Context,
  options: StoreOptions,
  work: (database: Database) => Promise<T>,
): Promise<T> {
  const folder = dataFolder(context, options);
  const place = context.env.DATABASE_URL ? 'the database of DATABASE_URL' : folder;
  const missing = new SkillmoatError('no_server_data', `there is no server's data in ${place}`, {
    hint: 'name the folder with --data, or the database with DATABASE_URL',
  });
  if (!context.env.DATABASE_URL && !existsSync(join(folder, databaseName))) throw missing;
  const database = await openDatabase(context, folder, createLog());
  try {
    const reading = database.db.transaction().setAccessMode('read only');
    if (!(await reading.execute((tx) => database.tableNames(tx))).includes('dataKeys')) throw missing;
    return await work(database);
  } finally {
    await database.db.destroy();
  }
}

export function requireData(context: Context, options: StoreOptions): Promise<void> {
  return withExistingData(context, options, async () => {});
}
