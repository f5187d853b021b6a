import { createWriteStream, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { SkillmoatError, unless } from '../../error.ts';
import { isRunning, processIdentity } from '../../files/process-identity.ts';
import { statOf } from '../../files/read.ts';
import { uniqueId } from '../../files/write-atomically.ts';
import type { Context } from '../../settings/context.ts';
import { keepFromRuns } from '../../settings/kept-from-runs.ts';
import { recordAudit } from '../audit/record.ts';
import { now } from '../clock.ts';
import type { Database, Transaction } from '../database/database.ts';
import { appliedMigrations } from '../database/migrate.ts';
import { flushFolder } from '../flush-folder.ts';
import { pruneServerBackups } from '../retention/prune-backups.ts';
import { dataFolder, type StoreOptions } from '../store.ts';
import { keyringOf } from '../vault/keyring.ts';
import { backupFormat, writeLine } from './backup-format.ts';
import { commandLine, withExistingData } from './with-store.ts';

export interface BackupOptions extends StoreOptions {
  file: string;
}

export interface Backup {
  file: string;
  rows: number;
  bytes: number;
  /** Where the master keys are. The backup does not hold them, and cannot be restored without them. */
  keys: string;
  /** The earlier backups beside it that had expired. */
  deleted: string[];
}

/** Writes one moment of the database to a new file, while the server runs. It migrates nothing, so it can precede an upgrade. */
export async function backUp(context: Context, options: BackupOptions): Promise<Backup> {
  const file = resolve(context.cwd, options.file);
  if (statOf(file)) throw new SkillmoatError('exists', `${file} exists already`, { hint: 'name a new file' });
  return withExistingData(context, options, async (database) => {
    const { db } = database;
    const keyring = keyringOf(dataFolder(context, options), context.env);
    const draft = `${file}_${processIdentity()}_${uniqueId()}.unfinished-backup`;
    const tally = { rows: 0 };
    mkdirSync(dirname(file), { recursive: true });
    clearDeadDrafts(dirname(file));
    try {
      const snapshot = db.transaction().setAccessMode('read only').setIsolationLevel('repeatable read');
      await snapshot.execute((tx) =>
        pipeline(
          lines(context, database, tx, tally),
          // Most of it is archives, which do not shrink.
          createGzip({ level: 1 }),
          createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true }),
        ),
      );
      renameSync(draft, file);
      flushFolder(dirname(file));
    } finally {
      rmSync(draft, { force: true });
    }
    unless(['EACCES', 'EPERM', 'EROFS', 'ENOENT'], () => keepFromRuns(context, [file]));
    await recordAudit(db, commandLine, { action: 'backup.create', target: file });
    const deleted = await pruneServerBackups(db, file);
    return { file, rows: tally.rows, bytes: statSync(file).size, keys: keyring.place, deleted };
  });
}

/** A killed backup leaves its draft, which is as large and as private as the database. */
function clearDeadDrafts(folder: string): void {
  for (const name of readdirSync(folder)) {
    const writer = /_(\d+\.\d*)_[^_]+\.unfinished-backup$/.exec(name)?.[1];
    if (writer && !isRunning(writer)) rmSync(join(folder, name), { force: true });
  }
}

async function* lines(
  context: Context,
  database: Database,
  tx: Transaction,
  tally: { rows: number },
): AsyncGenerator<string> {
  yield writeLine({ ...backupFormat, createdAt: now(), migrations: await appliedMigrations(tx) });
  for (const table of await database.tableNames(tx)) {
    if (table === 'migrations') continue;
    context.progress(`Backing up ${table}`);
    for await (const rows of database.readTable(tx, table)) {
      tally.rows += rows.length;
      yield writeLine({ table, rows });
    }
  }
  yield writeLine({ end: true });
}
