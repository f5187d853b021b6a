import type { ColumnDefinitionBuilder } from 'kysely';
import type { Database, Transaction } from './database.ts';

/** One step of the schema. Once released it never changes. It adds no rows, so that a restore starts from empty tables. */
export type Migration = (tx: Transaction, database: Database) => Promise<void>;

type Constraint = (column: ColumnDefinitionBuilder) => ColumnDefinitionBuilder;

export const required: Constraint = (column) => column.notNull();
export const primary: Constraint = (column) => column.notNull().primaryKey();
export const unique: Constraint = (column) => column.notNull().unique();

/** A required column that names a row, and goes when that row goes. */
export function belongsTo(target: string): Constraint {
  return (column) => column.notNull().references(target).onDelete('cascade');
}

export async function addIndex(tx: Transaction, table: string, ...columns: string[]): Promise<void> {
  await tx.schema
    .createIndex([table, ...columns].join('_'))
    .on(table)
    .columns(columns)
    .execute();
}
