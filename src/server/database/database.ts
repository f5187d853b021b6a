import type { Expression, Kysely, Transaction as KyselyTransaction } from 'kysely';
import { hasCode } from '../../error.ts';
import type { Tables } from './tables.ts';

/** SQLite's file in the data folder. */
export const databaseName = 'skillmoat.db';

/** The database, or a transaction on it. */
export type Queries = Kysely<Tables>;

/** Inside one, write only through it: on SQLite any other write waits for it to end. */
export type Transaction = KyselyTransaction<Tables>;

export type Row = Record<string, unknown>;

/** A column that leads an index, and the value or values that it must have. `undefined` filters nothing. */
export type Filter = [column: string, wanted: string | string[] | undefined];

/** All that differs between SQLite and PostgreSQL. */
export interface Database {
  engine: 'sqlite' | 'postgres';
  db: Queries;
  /** Column types for migrations. `serial` is a primary key that counts up; `key` is text that sorts by bytes. */
  types: Record<'serial' | 'bytes' | 'key', Expression<unknown>>;
  /** The condition that a table's rows pass every filter, in the form that this engine answers fastest. */
  matching(table: keyof Tables, filters: Filter[]): Promise<Expression<boolean>>;
  /** Makes every other transaction that locks this name, on any replica, wait until this one ends. */
  lock(tx: Transaction, name: string): Promise<void>;
  /** Makes the database itself refuse to change or delete a table's rows. */
  makeAppendOnly(tx: Transaction, table: string): Promise<void>;
  /** Lets one deletion through to such a table. No other transaction can slip a change in meanwhile. */
  despiteAppendOnly(tx: Transaction, table: string, change: () => Promise<unknown>): Promise<void>;
  /** In order of creation, so that each comes after those it refers to. */
  tableNames(tx: Transaction): Promise<string[]>;
  /** Every row, a few at a time. */
  readTable(tx: Transaction, table: string): AsyncIterable<Row[]>;
  /** Moves each `serial` column's counter past the rows that were inserted with their own ids. */
  resumeSerials(tx: Transaction): Promise<void>;
  /** Has the engine give up the copies that it keeps of rows which were just deleted from these tables. */
  dropRemnants(tables: (keyof Tables)[]): Promise<void>;
  /** From now on a statement must answer in the time of a request. Absent where no network is between. */
  startServing?: () => void;
  /** Absent where the database serves one replica. */
  openChannel?: (listener: ChannelListener) => Promise<Channel>;
}

/** Carries messages to every other replica, in order, and keeps none. */
export interface Channel {
  send(message: Buffer): Promise<void>;
  close(): Promise<void>;
}

export interface ChannelListener {
  onMessage(message: Buffer): void;
  /** The channel is open again after it broke. */
  onGap(): void;
}

/** Whether a write failed for want of room, on either engine. SQLite calls one past a quota an I/O error. */
export function isDiskFull(error: unknown): boolean {
  return hasCode(error, 'SQLITE_FULL', 'SQLITE_IOERR_WRITE', '53100');
}

/** A transaction that waits for every other one with this lock, on any replica. */
export function underLock<T>(database: Database, name: string, change: (tx: Transaction) => Promise<T>): Promise<T> {
  return database.db.transaction().execute(async (tx) => {
    await database.lock(tx, name);
    return change(tx);
  });
}
