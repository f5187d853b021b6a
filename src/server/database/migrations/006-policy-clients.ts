import type { Migration } from '../migration.ts';

export const addPolicyClients: Migration = async (tx) => {
  await tx.schema.alterTable('tokens').addColumn('policyClient', 'text').execute();
};
