import type { ColumnDefinitionBuilder } from 'kysely';
import { addIndex, belongsTo, primary, required, unique, type Migration } from '../migration.ts';

const orElse = (value: string) => (column: ColumnDefinitionBuilder) => column.notNull().defaultTo(value);

export const createRuns: Migration = async (tx, { types }) => {
  await tx.schema
    .createTable('runners')
    .addColumn('id', 'text', primary)
    .addColumn('name', types.key, required)
    .addColumn('hash', 'text', unique)
    .addColumn('builtIn', 'integer', required)
    .addColumn('connectionId', 'text')
    .addColumn('seenAt', 'text')
    .addColumn('createdAt', 'text', required)
    .addColumn('facts', 'text')
    .execute();

  await tx.schema
    .createTable('pairingCodes')
    .addColumn('hash', 'text', primary)
    .addColumn('name', 'text')
    .addColumn('createdBy', 'text', belongsTo('users.id'))
    .addColumn('expiresAt', 'text', required)
    .execute();

  const projects = tx.schema.alterTable('projects');
  for (const column of ['runnerId', 'github', 'defaultProfile']) await projects.addColumn(column, 'text').execute();
  for (const column of ['path', 'base']) await projects.addColumn(column, 'text', orElse('')).execute();
  await projects.addColumn('permissionMode', 'text', orElse('acceptEdits')).execute();
  await projects.addColumn('webhookSecret', types.bytes).execute();
  await addIndex(tx, 'projects', 'runnerId');

  await tx.schema
    .createTable('inventories')
    .addColumn('projectId', 'text', (column) => belongsTo('projects.id')(column).primaryKey())
    .addColumn('askedAt', 'text', required)
    .addColumn('refreshedAt', 'text')
    .addColumn('commit', 'text')
    .addColumn('problem', 'text')
    .addColumn('skills', 'text', orElse('[]'))
    .execute();

  await tx.schema
    .createTable('previews')
    .addColumn('projectId', 'text', belongsTo('projects.id'))
    .addColumn('id', 'text', required)
    .addColumn('expiresAt', 'text', required)
    .addColumn('facts', 'text', required)
    .addPrimaryKeyConstraint('previews_key', ['projectId', 'id'])
    .execute();

  await tx.schema
    .createTable('runs')
    .addColumn('number', types.serial)
    .addColumn('id', 'text', unique)
    .addColumn('projectId', 'text', belongsTo('projects.id'))
    .addColumn('runnerId', 'text', required)
    .addColumn('userId', 'text', belongsTo('users.id'))
    .addColumn('skill', 'text', required)
    .addColumn('origin', 'text', required)
    .addColumn('originId', 'text')
    .addColumn('delivery', 'text', required)
    .addColumn('cancelledBy', 'text')
    .addColumn('status', 'text', required)
    .addColumn('phase', 'text', required)
    .addColumn('costUsd', 'double precision', required)
    .addColumn('unpriced', 'integer', required)
    .addColumn('inputTokens', 'bigint', required)
    .addColumn('outputTokens', 'bigint', required)
    .addColumn('createdAt', types.key, required)
    .addColumn('summary', 'text', required)
    .addColumn('request', 'text', required)
    .addColumn('details', 'text', required)
    .execute();
  for (const column of ['runnerId', 'projectId']) await addIndex(tx, 'runs', 'status', column);
  // The history reads a filter's runs in order of time.
  for (const column of ['status', 'origin', 'originId']) await addIndex(tx, 'runs', column, 'createdAt', 'number');
  // These also hold all that usage and budgets add up, so that a sum reads no run's own row, with its report and patch.
  const summed = ['projectId', 'userId', 'skill', 'costUsd', 'unpriced', 'inputTokens', 'outputTokens'];
  for (const first of ['createdAt', 'projectId', 'userId', 'skill']) {
    const columns = [...new Set([first, 'createdAt', 'number', ...summed])];
    await tx.schema.createIndex(`runs_sums_by_${first}`).on('runs').columns(columns).execute();
  }

  await tx.schema
    .createTable('budgets')
    .addColumn('id', 'text', primary)
    .addColumn('projectId', 'text', (column) => column.references('projects.id').onDelete('cascade'))
    .addColumn('userId', 'text', (column) => column.references('users.id').onDelete('cascade'))
    .addColumn('period', 'text', required)
    .addColumn('timeZone', 'text', required)
    .addColumn('limitUsd', 'double precision', required)
    .addColumn('action', 'text', required)
    .addColumn('createdAt', 'text', required)
    .execute();

  for (const column of ['projectId', 'userId']) await addIndex(tx, 'budgets', column);
  await addIndex(tx, 'budgets', 'createdAt', 'id');

  await tx.schema
    .createTable('budgetAlerts')
    .addColumn('budgetId', 'text', belongsTo('budgets.id'))
    .addColumn('periodStart', 'text', required)
    .addColumn('percent', 'integer', required)
    .addColumn('at', 'text', required)
    .addPrimaryKeyConstraint('budgetAlerts_key', ['budgetId', 'periodStart', 'percent'])
    .execute();

  const automationTable = (table: string) =>
    tx.schema
      .createTable(table)
      .addColumn('id', 'text', primary)
      .addColumn('projectId', 'text', belongsTo('projects.id'))
      .addColumn('userId', 'text', belongsTo('users.id'))
      .addColumn('name', types.key, required)
      .addColumn('enabled', 'integer', required)
      .addColumn('createdAt', 'text', required)
      .addColumn('run', 'text', required);

  await automationTable('schedules')
    .addColumn('cron', 'text', required)
    .addColumn('timeZone', 'text', required)
    .addColumn('missed', 'text', required)
    .addColumn('nextAt', 'text')
    .addColumn('failuresInARow', 'integer', required)
    .addColumn('disabledReason', 'text')
    .addColumn('lastFiring', 'text')
    .execute();
  for (const column of ['projectId', 'nextAt']) await addIndex(tx, 'schedules', column);

  await automationTable('triggers')
    .addColumn('fields', 'text', required)
    .addColumn('perHour', 'integer', required)
    .addColumn('secret', types.bytes, required)
    .execute();
  await addIndex(tx, 'triggers', 'projectId');

  await tx.schema
    .createTable('deliveries')
    .addColumn('triggerId', 'text', belongsTo('triggers.id'))
    .addColumn('id', 'text', required)
    .addColumn('at', 'text', required)
    .addColumn('runId', 'text')
    .addColumn('refusal', 'text')
    .addPrimaryKeyConstraint('deliveries_key', ['triggerId', 'id'])
    .execute();
  await addIndex(tx, 'deliveries', 'triggerId', 'at');
};
