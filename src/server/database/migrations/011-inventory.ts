import { addIndex, belongsTo, primary, required, unique, type Migration } from '../migration.ts';

export const createInventory: Migration = async (tx, { types }) => {
  await tx.schema
    .createTable('machines')
    .addColumn('id', 'text', primary)
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('name', 'text', required)
    .addColumn('reportedAt', types.key, required)
    .addColumn('revision', 'integer', required)
    .addColumn('facts', 'text', required)
    .addColumn('violations', 'text', required)
    .addColumn('copies', 'text', required)
    .execute();
  for (const column of ['revision', 'reportedAt', 'userId']) await addIndex(tx, 'machines', column);

  await tx.schema
    .createTable('skillVariants')
    .addColumn('id', types.key, primary)
    .addColumn('variant', 'text', required)
    .execute();

  await tx.schema
    .createTable('webhooks')
    .addColumn('id', 'text', primary)
    .addColumn('name', types.key, required)
    .addColumn('format', 'text', required)
    .addColumn('events', 'text', required)
    .addColumn('enabled', 'integer', required)
    .addColumn('origin', 'text', required)
    .addColumn('url', types.bytes, required)
    .addColumn('secret', types.bytes, required)
    .addColumn('problem', 'text')
    .addColumn('createdAt', 'text', required)
    .execute();

  await tx.schema
    .createTable('webhookDeliveries')
    .addColumn('number', types.serial)
    .addColumn('id', 'text', unique)
    .addColumn('webhookId', 'text', belongsTo('webhooks.id'))
    .addColumn('at', types.key, required)
    .addColumn('message', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('attempts', 'integer', required)
    .addColumn('nextAt', types.key)
    .addColumn('problem', 'text')
    .execute();
  await addIndex(tx, 'webhookDeliveries', 'webhookId', 'number');
  await addIndex(tx, 'webhookDeliveries', 'webhookId', 'status', 'number');
  await addIndex(tx, 'webhookDeliveries', 'nextAt');

  const spending = tx.schema.alterTable('pastSpending');
  for (const name of ['projectId', 'projectName', 'skill'])
    await spending.addColumn(name, 'text', (column) => column.notNull().defaultTo('')).execute();
  for (const name of ['inputTokens', 'outputTokens'])
    await spending.addColumn(name, 'bigint', (column) => column.notNull().defaultTo(0)).execute();
  await addIndex(tx, 'pastSpending', 'createdAt');
  for (const column of ['projectId', 'skill']) await addIndex(tx, 'pastSpending', column, 'createdAt');
};
