import { join, resolve } from 'node:path';
import type { Retention } from '../../protocol/retention.ts';
import { day, now } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import type { Services } from '../feature.ts';
import { readSetting } from '../settings/settings.ts';

/** Nothing that a person made goes until an admin says so. A machine that comes back sends its report again. */
const defaults: Retention = {
  runDays: null,
  rejectedVersionDays: null,
  auditDays: null,
  backupDays: null,
  silentMachineDays: 90,
};

export async function readRetention(db: Queries): Promise<Retention> {
  return { ...defaults, ...(await readSetting(db, 'retention')) };
}

/** What is older than this has expired. Nothing sorts before the empty text. */
export function cutoffOf(days: number | null): string {
  return days === null ? '' : now(-days * day);
}

/** With PostgreSQL the data folder may vanish with its container, so it is no place for the only copy. */
export function auditExportFolder({ context, database, folder }: Services): string | null {
  const named = context.env.SKILLMOAT_AUDIT_EXPORT_DIR;
  if (named) return resolve(context.cwd, named);
  return database.engine === 'sqlite' ? join(folder, 'audit-exports') : null;
}
