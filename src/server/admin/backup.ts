import { createWriteStream, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { SkillmoatError } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import { uniqueId } from '../../files/write-atomically.ts';
import type { Context } from '../../settings/context.ts';
import { recordAudit } from '../audit/record.ts';
import { now, type Database, type Transaction } from '../database/database.ts';
import { appliedMigrations } from '../database/migrate.ts';
import type { StoreOptions } from '../store.ts';
import { backupFormat, writeLine } from './backup-format.ts';
import { commandLine, requireData, withStore } from './with-store.ts';

export interface BackupOptions extends StoreOptions {
  file: string;
}

export interface Backup {
  file: string;
  rows: number;
  bytes: number;
  /** Where the master keys are. The backup does not hold them, and cannot be restored without them. */
  keys: string;
}

/** Writes one moment of the database to a new file, while the server runs. */
export function backUp(context: Context, options: BackupOptions): Promise<Backup> {
  const file = resolve(context.cwd, options.file);
  requireData(context, options);
  if (statOf(file)) throw new SkillmoatError('exists', `${file} exists already`, { hint: 'name a new file' });
  return withStore(context, options, async ({ db, database, keyring }) => {
    const draft = `${file}.${uniqueId()}.tmp`;
    const tally = { rows: 0 };
    mkdirSync(dirname(file), { recursive: true });
    try {
      const snapshot = db.transaction().setAccessMode('read only').setIsolationLevel('repeatable read');
      await snapshot.execute((tx) =>
        pipeline(
          lines(database, tx, tally),
          createGzip(),
          createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true }),
        ),
      );
      renameSync(draft, file);
    } finally {
      rmSync(draft, { force: true });
    }
    await recordAudit(db, commandLine, { action: 'backup.create', target: file });
    return { file, rows: tally.rows, bytes: statSync(file).size, keys: keyring.place };
  });
}

async function* lines(database: Database, tx: Transaction, tally: { rows: number }): AsyncGenerator<string> {
  yield writeLine({ ...backupFormat, createdAt: now(), migrations: await appliedMigrations(tx) });
  for (const table of await database.tableNames(tx)) {
    if (table === 'migrations') continue;
    for await (const rows of database.readTable(tx, table)) {
      tally.rows += rows.length;
      yield writeLine({ table, rows });
    }
  }
  yield writeLine({ end: true });
}
