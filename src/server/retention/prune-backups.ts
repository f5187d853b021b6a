import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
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
  const made = db.selectFrom('audit').select(['target', 'at']).where('action', '=', 'backup.create').orderBy('id');
  const lastWritten = new Map((await made.execute()).map(({ target, at }) => [target, at]));
  const expired = [...lastWritten].flatMap(([file, at]) => {
    const stats = at < before && file !== newest && dirname(file) === dirname(newest) && statOf(file);
    return stats && stats.isFile() && Math.abs(stats.mtimeMs - Date.parse(at)) < minute ? file : [];
  });
  for (const file of expired) rmSync(file, { force: true });
  return expired;
}
