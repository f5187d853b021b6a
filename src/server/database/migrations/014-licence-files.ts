import type { Migration } from '../migration.ts';

export const addLicenceFiles: Migration = async (tx) => {
  await tx.schema.alterTable('skillScans').addColumn('licenceFiles', 'text').execute();
};
