import { addIndex, belongsTo, required, type Migration } from '../migration.ts';

export const addSpendingAndProposals: Migration = async (tx, { types }) => {
  await tx.schema
    .createTable('pastSpending')
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('createdAt', types.key, required)
    .addColumn('costUsd', 'double precision', required)
    .addColumn('unpriced', 'integer', required)
    .execute();
  await addIndex(tx, 'pastSpending', 'userId', 'createdAt');
  await tx.schema.alterTable('inventories').addColumn('proposals', 'text').execute();
};
