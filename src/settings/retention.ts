import * as z from 'zod/mini';
import type { Context } from './context.ts';
import { readUserSettings } from './settings-file.ts';

/** Without one, nothing is deleted: a run's patch or a backup may be the only copy of someone's work. */
const days = z.optional(z.nullable(z.number().check(z.gte(1))));

const retentionSchema = z.strictObject({ runDays: days, backupDays: days });

/** The `retention` section of the user's settings. */
export function readRetentionSettings(context: Context): z.output<typeof retentionSchema> {
  return readUserSettings(context, 'retention', retentionSchema);
}

export interface PruneOptions {
  olderThanDays: number;
  dryRun?: boolean;
}

/** What is older than this instant has expired. */
export function expiryOf({ olderThanDays }: PruneOptions): number {
  return Date.now() - olderThanDays * 24 * 3600_000;
}
