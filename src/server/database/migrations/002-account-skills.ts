import { belongsTo, required, type Migration } from '../migration.ts';

export const createAccountSkills: Migration = async (tx, { types }) => {
  await tx.schema
    .createTable('accountSkills')
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('name', types.key, required)
    .addColumn('version', 'integer', required)
    .addColumn('blobId', 'text', required)
    .addColumn('storedBytes', 'integer', required)
    .addColumn('summary', types.bytes, required)
    .addColumn('files', types.bytes, required)
    .addColumn('createdAt', 'text', required)
    .addPrimaryKeyConstraint('accountSkills_key', ['userId', 'name', 'version'])
    .execute();
};
