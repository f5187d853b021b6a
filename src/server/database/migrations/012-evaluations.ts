import { belongsTo, required, type Migration } from '../migration.ts';

export const createEvaluations: Migration = async (tx, { types }) => {
  await tx.schema
    .createTable('skillEvaluations')
    .addColumn('name', types.key, required)
    .addColumn('digest', 'text', required)
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('setup', 'text', required)
    .addColumn('record', 'text', required)
    .addColumn('attachedAt', 'text', required)
    .addPrimaryKeyConstraint('skillEvaluations_key', ['name', 'digest', 'userId', 'setup'])
    .execute();
};
