import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { unless } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import { minute } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import { cutoffOf, readRetention } from './settings.ts';

/**
 * Deletes the expired backups beside one that has just been written, and returns their paths. Only a file that the audit
 * log knows as this server's backup, and that nothing has written to since, counts as one.
 */
export async function pruneServerBackups(db: Queries, newest: string): Promise<string[]> {
  const before = cutoffOf((await readRetention(db)).backupDays);
  const entries = db.selectFrom('audit').selectAll().where('action', 'in', ['backup.create', 'audit.trim']);
  const expired = backupsOnDisk(await entries.orderBy('id').execute()).flatMap(({ file, at }) =>
    at < before && file !== newest && dirname(file) === dirname(newest) ? file : [],
  );
  for (const file of expired) rmSync(file, { force: true });
  return expired;
}

export interface KnownBackup {
  file: string;
  at: string;
}

/** The backups that these entries of the audit log tell of, and that are still as written. A trimming lists those whose entries it took. */
export function backupsOnDisk(
  entries: { action: string; target: string; at: string; details: string }[],
): KnownBackup[] {
  const told = entries.flatMap(({ action, target: file, at, details }): KnownBackup[] => {
    if (action === 'backup.create') return [{ file, at }];
    return action === 'audit.trim' ? ((JSON.parse(details) as { backups?: KnownBackup[] }).backups ?? []) : [];
  });
  const standing = told.filter(({ file, at }) => {
    const stats = unless(['EACCES'], () => statOf(file));
    return stats?.isFile() && Math.abs(stats.mtimeMs - Date.parse(at)) < minute;
  });
  return [...new Map(standing.map((backup) => [backup.file, backup])).values()];
}
