import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { sha256 } from '../../files/hash.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { recordAudit, theServer } from '../audit/record.ts';
import { underLock, type Database, type Queries } from '../database/database.ts';
import { flushFolder } from '../flush-folder.ts';
import { backupsOnDisk } from './prune-backups.ts';

const entriesInFile = 10_000;

/** Entries are in order of time but for moments, so the oldest by id tell whether any has expired. */
export async function hasExpiredEntries(db: Queries, before: string): Promise<boolean> {
  const oldest = await db.selectFrom('audit').select('at').orderBy('id').limit(1).executeTakeFirst();
  return oldest !== undefined && oldest.at < before;
}

/**
 * Moves the oldest expired entries to a file of their own, and resolves to how many. They are deleted only once the file
 * is on disk, and a new entry names it with its hash.
 */
export function trimAudit(database: Database, folder: string, before: string): Promise<number> {
  return underLock(database, 'audit trimming', async (tx) => {
    const oldest = await tx.selectFrom('audit').selectAll().orderBy('id').limit(entriesInFile).execute();
    const firstKept = oldest.findIndex(({ at }) => at >= before);
    const entries = firstKept < 0 ? oldest : oldest.slice(0, firstKept);
    if (entries.length === 0) return 0;

    const [first, last] = [entries[0]!, entries.at(-1)!];
    const lines = entries.map((entry) => JSON.stringify({ ...entry, details: JSON.parse(entry.details) as unknown }));
    const bytes = gzipSync(`${lines.join('\n')}\n`);
    const hash = sha256(bytes);
    // After a restore, the same ids may come again with other entries.
    const file = join(folder, `audit-${first.at.slice(0, 10)}-${first.id}-${last.id}-${hash.slice(0, 8)}.jsonl.gz`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeAtomically(file, bytes, { mode: 0o600 });
    flushFolder(folder);

    await database.despiteAppendOnly(tx, 'audit', () => tx.deleteFrom('audit').where('id', '<=', last.id).execute());
    const backups = backupsOnDisk(entries);
    const details = {
      entries: entries.length,
      from: first.at,
      to: last.at,
      sha256: hash,
      ...(backups.length > 0 && { backups }),
    };
    await recordAudit(tx, theServer, { action: 'audit.trim', target: file, details });
    return entries.length;
  });
}
