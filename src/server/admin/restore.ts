import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Kysely } from 'kysely';
import { hasCode, SkillmoatError } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { splitLines } from '../../text/split-lines.ts';
import { recordAudit } from '../audit/record.ts';
import { type Database, type Row, type Transaction, underLock } from '../database/database.ts';
import { applyMigrations } from '../database/migrate.ts';
import { createLog } from '../log.ts';
import { dataFolder, openDatabase } from '../store.ts';
import { keyringOf } from '../vault/keyring.ts';
import { requireKeys } from '../vault/vault.ts';
import { backupFormat, batchSchema, headingSchema } from './backup-format.ts';
import type { BackupOptions } from './backup.ts';
import { deferringReferences } from './deferring-references.ts';
import { commandLine } from './with-store.ts';

export interface Restoration {
  file: string;
  rows: number;
  /** When the backup was made. */
  createdAt: string;
}

export interface RestoreBackupOptions extends BackupOptions {
  /** Drop every token, session and open link, since some may have been revoked after the backup. */
  signOut?: boolean;
  /** Called after the warning of what the restore undoes, before anything is kept. Throw to stop. */
  confirm?: () => Promise<void>;
}

/** Fills an empty database of either kind from a backup, whole or not at all. It never replaces data. */
export async function restoreBackup(context: Context, options: RestoreBackupOptions): Promise<Restoration> {
  const file = resolve(context.cwd, options.file);
  if (!statOf(file) || statOf(file)?.isDirectory()) throw new SkillmoatError('not_found', `there is no file ${file}`);
  const folder = dataFolder(context, options);
  const database = await openDatabase(context, folder, createLog());
  try {
    return await underLock(database, 'migrations', async (tx) => {
      if ((await database.tableNames(tx)).length > 0) {
        throw new SkillmoatError('not_empty', 'the database holds data already, and a restore replaces nothing', {
          hint: 'restore into a new folder with --data, or a new database with DATABASE_URL',
        });
      }
      const restored = await load(context, database, tx, file);
      await database.resumeSerials(tx);
      await applyMigrations(database, tx);
      await requireKeys(tx, keyringOf(folder, context.env));
      if (options.signOut)
        for (const table of ['tokens', 'sessions', 'deviceLogins', 'links'] as const)
          await tx.deleteFrom(table).execute();
      context.warn(whatIsUndone(restored.createdAt, options.signOut));
      await options.confirm?.();
      await recordAudit(tx, commandLine, { action: 'backup.restore', target: file, details: restored });
      return { file, ...restored };
    });
  } finally {
    await database.db.destroy();
  }
}

function whatIsUndone(createdAt: string, signOut = false): string {
  return [
    `this undoes all that was done after ${createdAt}. Before you let people in, do again what took something away:`,
    'revoked and purged versions; each comes back by itself only when a machine that heard of it next asks this server',
    'withdrawn versions, disabled members, lowered roles, changed passwords, revoked runners and a tightened policy',
    ...(signOut ? [] : ['revoked tokens and invitations; --sign-out drops them all']),
  ].join('\n  - ');
}

async function load(
  context: Context,
  database: Database,
  tx: Transaction,
  file: string,
): Promise<Omit<Restoration, 'file'>> {
  const lines = readLines(file);
  try {
    const heading = headingSchema.safeParse((await lines.next()).value).data;
    if (!heading) throw damaged(file);
    if (heading.version !== backupFormat.version)
      throw new SkillmoatError('unknown_version', `a newer Skillmoat wrote ${file}`, { hint: 'upgrade Skillmoat' });
    await applyMigrations(database, tx, heading.migrations);

    const anyTable = tx as unknown as Kysely<Record<string, Row>>;
    const ours = await database.tableNames(tx);
    return await deferringReferences(database, tx, async () => {
      let [rows, ended, table] = [0, false, ''];
      for await (const line of lines) {
        const batch = batchSchema.safeParse(line).data;
        if (!batch) throw damaged(file);
        ended = 'end' in batch;
        if ('end' in batch) continue;
        const isOurs = ours.includes(batch.table);
        if (batch.table !== table) {
          table = batch.table;
          if (isOurs) context.progress(`Restoring ${table}`);
          else context.warn(`left out the table ${oneLine(table, 80)}, which is not Skillmoat's`);
        }
        if (!isOurs) continue;
        await anyTable.insertInto(table).values(batch.rows).execute();
        rows += batch.rows.length;
      }
      if (!ended) throw damaged(file);
      return { rows, createdAt: heading.createdAt };
    });
  } finally {
    await lines.return(undefined);
  }
}

async function* readLines(file: string): AsyncGenerator {
  const input = pipeline(createReadStream(file), createGunzip(), () => {}).setEncoding('utf8');
  try {
    for await (const line of splitLines(input)) yield JSON.parse(line);
  } catch (error) {
    throw error instanceof SyntaxError || hasCode(error, 'Z_DATA_ERROR', 'Z_BUF_ERROR') ? damaged(file, error) : error;
  }
}

function damaged(file: string, cause?: unknown): SkillmoatError {
  return new SkillmoatError('invalid_backup', `${file} is not a whole Skillmoat backup; nothing was restored`, {
    cause,
  });
}
