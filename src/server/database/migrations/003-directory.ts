import { addIndex, belongsTo, required, unique, type Migration } from '../migration.ts';

export const createDirectory: Migration = async (tx, { types }) => {
  await tx.schema
    .createTable('skills')
    .addColumn('id', types.serial)
    .addColumn('name', types.key, unique)
    .addColumn('ownerId', 'text', belongsTo('users.id'))
    .addColumn('currentVersion', 'integer')
    .addColumn('listed', 'integer', required)
    .addColumn('installs', 'integer', required)
    .addColumn('revision', 'integer', required)
    .addColumn('updatedAt', 'text', required)
    .execute();
  await addIndex(tx, 'skills', 'revision');

  await tx.schema
    .createTable('skillVersions')
    .addColumn('id', types.serial)
    .addColumn('name', types.key, belongsTo('skills.name'))
    .addColumn('version', 'integer', required)
    .addColumn('description', 'text', required)
    .addColumn('digest', 'text', required)
    .addColumn('blobId', 'text', required)
    .addColumn('archiveDigest', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('verdict', 'text', required)
    .addColumn('findings', 'text', required)
    .addColumn('scanner', types.key, required)
    .addColumn('fileCount', 'integer', required)
    .addColumn('size', 'integer', required)
    .addColumn('submittedBy', 'text', belongsTo('users.id'))
    .addColumn('submittedAt', 'text', required)
    .addColumn('decidedBy', 'text')
    .addColumn('decidedAt', 'text')
    .addColumn('reason', 'text')
    .addUniqueConstraint('skillVersions_version', ['name', 'version'])
    .execute();
  await addIndex(tx, 'skillVersions', 'name', 'status', 'version');
  await addIndex(tx, 'skillVersions', 'status', 'id');
  await addIndex(tx, 'skillVersions', 'verdict', 'id');
  await addIndex(tx, 'skillVersions', 'status', 'verdict', 'id');
  await addIndex(tx, 'skillVersions', 'scanner', 'id');

  await tx.schema
    .createTable('skillScans')
    .addColumn('versionId', 'integer', belongsTo('skillVersions.id'))
    .addColumn('manifest', types.bytes, required)
    .addColumn('report', 'text', required)
    .addPrimaryKeyConstraint('skillScans_key', ['versionId'])
    .execute();

  await tx.schema
    .createTable('skillInstalls')
    .addColumn('name', types.key, belongsTo('skills.name'))
    .addColumn('day', 'text', required)
    .addColumn('version', 'integer', required)
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('count', 'integer', required)
    .addPrimaryKeyConstraint('skillInstalls_key', ['name', 'day', 'version', 'userId'])
    .execute();
  await addIndex(tx, 'skillInstalls', 'day', 'name', 'count');
  await addIndex(tx, 'skillInstalls', 'name', 'version', 'userId', 'count');

  await tx.schema
    .createTable('skillAgents')
    .addColumn('name', types.key, belongsTo('skills.name'))
    .addColumn('agent', types.key, required)
    .addColumn('count', 'integer', required)
    .addPrimaryKeyConstraint('skillAgents_key', ['name', 'agent'])
    .execute();

  await tx.schema
    .createTable('skillReviews')
    .addColumn('name', types.key, belongsTo('skills.name'))
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('rating', 'integer', required)
    .addColumn('text', 'text', required)
    .addColumn('updatedAt', 'text', required)
    .addPrimaryKeyConstraint('skillReviews_key', ['name', 'userId'])
    .execute();
};
