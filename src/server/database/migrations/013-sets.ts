import { addIndex, belongsTo, primary, required, type Migration } from '../migration.ts';

export const createSets: Migration = async (tx, { types }) => {
  await tx.schema
    .createTable('skillSets')
    .addColumn('name', types.key, primary)
    .addColumn('terms', 'text', required)
    .addColumn('updatedAt', 'text', required)
    .execute();
  await tx.schema
    .createTable('setChoices')
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('name', types.key, belongsTo('skillSets.name'))
    .addPrimaryKeyConstraint('setChoices_key', ['userId', 'name'])
    .execute();
  await tx.schema
    .createTable('groupMembers')
    .addColumn('name', types.key, required)
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('via', 'text', required)
    .addPrimaryKeyConstraint('groupMembers_key', ['name', 'userId', 'via'])
    .execute();
  await addIndex(tx, 'groupMembers', 'userId');
};
