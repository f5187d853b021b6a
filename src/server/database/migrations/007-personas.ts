import type { Migration } from '../migration.ts';

export const addPersonas: Migration = async (tx) => {
  await tx.schema.alterTable('inventories').addColumn('personas', 'text').execute();
};
