import * as z from 'zod/mini';
import { defineRoutes } from './route.ts';

/** `null` keeps for ever. */
const days = z.nullable(z.int().check(z.gte(1), z.lte(36_500)));

const retentionSchema = z.object({
  /** Finished runs, with their reports and patches. What they cost stays in usage and budgets. */
  runDays: days,
  /** The files of rejected versions, from the day of the rejection. */
  rejectedVersionDays: days,
  /** Entries of the audit log, which are written to a file first. */
  auditDays: days,
  /** Earlier backups in the folder that `admin backup` has just written to. */
  backupDays: days,
  /** The reports of machines that have gone silent. */
  silentMachineDays: days,
});
export type Retention = z.output<typeof retentionSchema>;

const stateSchema = z.extend(retentionSchema, {
  /** Where trimmed entries of the audit log go; `null` where no folder is known to last. */
  auditExportFolder: z.nullable(z.string()),
});

const amountsSchema = z.object({
  runs: z.int(),
  rejectedVersions: z.int(),
  auditEntries: z.int(),
  machines: z.int(),
});
export type PrunedAmounts = z.output<typeof amountsSchema>;

const change = z.partial(z.strictObject(retentionSchema.shape));

export const retentionRoutes = defineRoutes({
  getRetention: {
    method: 'GET',
    path: '/api/v1/retention',
    access: 'admin',
    summary: 'Say how long the server keeps what',
    response: stateSchema,
  },
  /** Pruning begins at once, and is repeated every hour. */
  setRetention: {
    method: 'PATCH',
    path: '/api/v1/retention',
    access: 'admin',
    summary: 'Change how long the server keeps what',
    body: change,
    response: stateSchema,
    errors: ['409 no_export_folder'],
  },
  previewRetention: {
    method: 'POST',
    path: '/api/v1/retention/preview',
    access: 'admin',
    summary: 'Count what such a change would delete now',
    body: change,
    response: amountsSchema,
  },
});
