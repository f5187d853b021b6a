import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import type { Context } from '../../settings/context.ts';
import type { Actor } from '../audit/record.ts';
import { databaseName } from '../database/database.ts';
import { dataFolder, openStore, type Store, type StoreOptions } from '../store.ts';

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

/** A mistyped folder must not become an empty server that is then backed up in place of the real one. */
export function requireData(context: Context, options: StoreOptions): void {
  const folder = dataFolder(context, options);
  if (context.env.DATABASE_URL || existsSync(join(folder, databaseName))) return;
  throw new SkillmoatError('no_server_data', `there is no server's data in ${folder}`, {
    hint: 'name the folder with --data, or the database with DATABASE_URL',
  });
}
