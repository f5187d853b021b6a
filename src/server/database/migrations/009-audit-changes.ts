import { addIndex, type Migration } from '../migration.ts';

export const addAuditChanges: Migration = async (tx) => {
  await tx.schema.alterTable('audit').addColumn('changes', 'text').execute();
  await addIndex(tx, 'audit', 'at');
};
