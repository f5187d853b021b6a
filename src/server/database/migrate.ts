import { SkillmoatError } from '../../error.ts';
import { now } from '../clock.ts';
import type { Database, Transaction } from './database.ts';
import { migrations } from './migration-list.ts';

/** Applies what is missing, all or nothing. Replicas that start together take turns. */
export async function migrate(database: Database): Promise<void> {
  await database.db.transaction().execute((tx) => applyMigrations(database, tx));
}

/** `wanted` limits it to these migrations, for data that an earlier release wrote. */
export async function applyMigrations(
  database: Database,
  tx: Transaction,
  wanted = Object.keys(migrations),
): Promise<void> {
  await database.lock(tx, 'migrations');
  await tx.schema
    .createTable('migrations')
    .ifNotExists()
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('appliedAt', 'text', (column) => column.notNull())
    .execute();
  const applied = await appliedMigrations(tx);
  const unknown = [...applied, ...wanted].find((name) => !Object.hasOwn(migrations, name));
  if (unknown !== undefined) {
    throw new SkillmoatError('unknown_version', `a newer Skillmoat wrote this data: it has the migration ${unknown}`, {
      hint: 'upgrade Skillmoat',
    });
  }
  for (const [name, migration] of Object.entries(migrations)) {
    if (applied.includes(name) || !wanted.includes(name)) continue;
    await migration(tx, database);
    await tx.insertInto('migrations').values({ name, appliedAt: now() }).execute();
  }
}

export async function appliedMigrations(tx: Transaction): Promise<string[]> {
  return (await tx.selectFrom('migrations').select('name').execute()).map(({ name }) => name);
}
