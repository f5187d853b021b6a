import { addIndex, belongsTo, primary, required, unique, type Migration } from '../migration.ts';

/** `users`, `sessions`, `identities` and `verifications` have the columns that better-auth expects. */
export const createBase: Migration = async (tx, database) => {
  const { types } = database;
  await tx.schema
    .createTable('users')
    .addColumn('id', 'text', primary)
    .addColumn('email', types.key, unique)
    .addColumn('name', 'text', required)
    .addColumn('emailVerified', 'integer', required)
    .addColumn('image', 'text')
    .addColumn('role', 'text', required)
    .addColumn('disabled', 'integer', required)
    .addColumn('createdAt', 'text', required)
    .addColumn('updatedAt', 'text', required)
    .execute();

  await tx.schema
    .createTable('sessions')
    .addColumn('id', 'text', primary)
    .addColumn('token', 'text', unique)
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('ipAddress', 'text')
    .addColumn('userAgent', 'text')
    .addColumn('expiresAt', 'text', required)
    .addColumn('createdAt', 'text', required)
    .addColumn('updatedAt', 'text', required)
    .execute();
  await addIndex(tx, 'sessions', 'userId');

  await tx.schema
    .createTable('identities')
    .addColumn('id', 'text', primary)
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('providerId', 'text', required)
    .addColumn('accountId', 'text', required)
    .addColumn('password', 'text')
    .addColumn('accessToken', 'text')
    .addColumn('refreshToken', 'text')
    .addColumn('idToken', 'text')
    .addColumn('accessTokenExpiresAt', 'text')
    .addColumn('refreshTokenExpiresAt', 'text')
    .addColumn('scope', 'text')
    .addColumn('createdAt', 'text', required)
    .addColumn('updatedAt', 'text', required)
    .addUniqueConstraint('identities_account', ['providerId', 'accountId'])
    .execute();
  await addIndex(tx, 'identities', 'userId');

  await tx.schema
    .createTable('verifications')
    .addColumn('id', 'text', primary)
    .addColumn('identifier', 'text', required)
    .addColumn('value', 'text', required)
    .addColumn('expiresAt', 'text', required)
    .addColumn('createdAt', 'text', required)
    .addColumn('updatedAt', 'text', required)
    .execute();
  await addIndex(tx, 'verifications', 'identifier');

  await tx.schema
    .createTable('links')
    .addColumn('id', 'text', primary)
    .addColumn('hash', 'text', unique)
    .addColumn('kind', 'text', required)
    .addColumn('email', types.key)
    .addColumn('role', 'text', required)
    .addColumn('createdBy', 'text')
    .addColumn('createdAt', 'text', required)
    .addColumn('expiresAt', 'text', required)
    .execute();

  await tx.schema
    .createTable('tokens')
    .addColumn('id', 'text', primary)
    .addColumn('hash', 'text', unique)
    .addColumn('prefix', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('createdAt', 'text', required)
    .addColumn('lastUsedAt', 'text')
    .addColumn('expiresAt', 'text')
    .execute();
  await addIndex(tx, 'tokens', 'userId');
  await addIndex(tx, 'tokens', 'createdAt', 'id');

  await tx.schema
    .createTable('deviceLogins')
    .addColumn('hash', 'text', primary)
    .addColumn('userCode', 'text', unique)
    .addColumn('name', 'text', required)
    .addColumn('address', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('userId', 'text')
    .addColumn('createdAt', 'text', required)
    .addColumn('expiresAt', 'text', required)
    .execute();

  await tx.schema
    .createTable('projects')
    .addColumn('id', 'text', primary)
    .addColumn('name', types.key, unique)
    .addColumn('createdAt', 'text', required)
    .execute();

  await tx.schema
    .createTable('projectMembers')
    .addColumn('projectId', 'text', belongsTo('projects.id'))
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('role', 'text', required)
    .addPrimaryKeyConstraint('projectMembers_key', ['projectId', 'userId'])
    .execute();
  await addIndex(tx, 'projectMembers', 'userId');

  await tx.schema
    .createTable('audit')
    .addColumn('id', types.serial)
    .addColumn('at', 'text', required)
    .addColumn('actorId', 'text')
    .addColumn('actorName', 'text', required)
    .addColumn('action', 'text', required)
    .addColumn('subject', 'text', required)
    .addColumn('target', 'text', required)
    .addColumn('projectId', 'text')
    .addColumn('address', 'text')
    .addColumn('details', 'text', required)
    .execute();
  for (const column of ['actorId', 'actorName', 'action', 'subject', 'target', 'projectId'])
    await addIndex(tx, 'audit', column, 'id');
  await database.makeAppendOnly(tx, 'audit');

  await tx.schema
    .createTable('settings')
    .addColumn('name', 'text', primary)
    .addColumn('value', 'text', required)
    .addColumn('updatedAt', 'text', required)
    .execute();

  await tx.schema
    .createTable('dataKeys')
    .addColumn('scope', 'text', primary)
    .addColumn('masterKeyId', 'text', required)
    .addColumn('wrapped', types.bytes, required)
    .execute();

  await tx.schema
    .createTable('blobs')
    .addColumn('id', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('bytes', types.bytes, required)
    .addPrimaryKeyConstraint('blobs_key', ['id', 'position'])
    .execute();
};
