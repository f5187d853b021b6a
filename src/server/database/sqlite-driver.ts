import type { CompiledQuery, DatabaseConnection, Driver, QueryResult, TransactionSettings } from 'kysely';
import { asBuffer } from '../../archive/format.ts';
import type { Row } from './database.ts';
import { openSqliteFile, type SqliteFile, type SqliteStatement } from './sqlite-file.ts';

const mostCachedStatements = 500;

/**
 * Writes take turns on one connection. Reads outside a transaction use a second, so they neither wait for a
 * transaction nor see its uncommitted rows, as on PostgreSQL.
 */
export class SqliteDriver implements Driver {
  readonly #writer: Handle;
  readonly #reader: Handle;
  /** How each open transaction gives up its turn. */
  readonly #transactions = new Map<DatabaseConnection, () => void>();
  #lastTurn = Promise.resolve();

  /** `patienceMs` is how long a write waits for one of another process. */
  constructor(path: string, patienceMs = 15_000) {
    this.#writer = new Handle(path, patienceMs);
    this.#reader = new Handle(path, patienceMs);
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    const connection: DatabaseConnection = {
      executeQuery: async <R>(query: CompiledQuery) => {
        if (this.#transactions.has(connection)) return this.#writer.run<R>(query);
        if (query.query.kind === 'SelectQueryNode') return this.#reader.run<R>(query);
        return this.#writeAlone<R>(query);
      },
      streamQuery: () => {
        throw new Error('the SQLite driver does not stream');
      },
    };
    return connection;
  }

  async beginTransaction(connection: DatabaseConnection, { accessMode }: TransactionSettings): Promise<void> {
    this.#transactions.set(connection, await this.#takeTurn());
    this.#begin(accessMode);
  }

  async commitTransaction(): Promise<void> {
    this.#writer.database.exec('commit');
  }

  async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    if (this.#transactions.has(connection)) this.#rollBack();
  }

  async releaseConnection(connection: DatabaseConnection): Promise<void> {
    this.#transactions.get(connection)?.();
    this.#transactions.delete(connection);
  }

  async destroy(): Promise<void> {
    const done = await this.#takeTurn();
    this.#reader.database.close();
    this.#writer.database.exec('pragma wal_checkpoint(passive)');
    this.#writer.database.close();
    done();
  }

  /** Deleted content is overwritten in the database, but stays in the write-ahead log until this. */
  async emptyLog(): Promise<void> {
    const done = await this.#takeTurn();
    try {
      this.#writer.exec('pragma wal_checkpoint(truncate)');
    } finally {
      done();
    }
  }

  async #writeAlone<R>(query: CompiledQuery): Promise<QueryResult<R>> {
    const done = await this.#takeTurn();
    try {
      this.#begin();
      const result = this.#writer.run<R>(query);
      await this.commitTransaction();
      return result;
    } catch (error) {
      this.#rollBack();
      throw error;
    } finally {
      done();
    }
  }

  /**
   * Every write takes its lock here, at once: one that took it late would fail if another process had written since.
   * No prepared statement may wait for it. libsql leaves one that gave up in progress, and then nothing more commits.
   */
  #begin(accessMode?: TransactionSettings['accessMode']): void {
    this.#writer.exec(accessMode === 'read only' ? 'begin' : 'begin immediate');
  }

  #rollBack(): void {
    const { database } = this.#writer;
    // Some errors, such as a full disk, have rolled it back already.
    if (database.open && database.inTransaction) database.exec('rollback');
  }

  #takeTurn(): Promise<() => void> {
    const before = this.#lastTurn;
    let done: () => void;
    this.#lastTurn = new Promise((resolve) => (done = resolve));
    return before.then(() => done);
  }
}

class Handle {
  readonly database: SqliteFile;
  readonly #statements = new Map<string, SqliteStatement>();

  constructor(path: string, patienceMs: number) {
    this.database = openSqliteFile(path);
    this.database.exec(`
      pragma busy_timeout = ${patienceMs};
      pragma journal_mode = wal;
      pragma synchronous = full;
      pragma fullfsync = on;
      pragma foreign_keys = on;
      pragma secure_delete = on;
      pragma journal_size_limit = 16000000;
    `);
  }

  exec(sql: string): void {
    this.#requireOpen();
    this.database.exec(sql);
  }

  run<R>({ sql, parameters }: CompiledQuery): QueryResult<R> {
    this.#requireOpen();
    const statement = this.#prepare(sql);
    const values = parameters.map(toSqlite);
    if (statement.reader) return { rows: (statement.all(values) as Row[]).map(fromSqlite) as R[] };
    return { rows: [], numAffectedRows: BigInt(statement.run(values).changes) };
  }

  #requireOpen(): void {
    if (!this.database.open) throw new Error('the database is closed');
  }

  #prepare(sql: string): SqliteStatement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      if (this.#statements.size >= mostCachedStatements) this.#statements.clear();
      this.#statements.set(sql, (statement = this.database.prepare(sql)));
    }
    return statement;
  }
}

/** libsql binds every number as a float, and ends the process on a type that it does not know. */
function toSqlite(value: unknown): unknown {
  if (value === null || typeof value === 'string' || typeof value === 'bigint') return value;
  if (typeof value === 'number') return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (typeof value === 'boolean') return BigInt(value);
  if (value instanceof Uint8Array) return asBuffer(value);
  throw new TypeError(`SQLite cannot store a value of type ${typeof value}`);
}

function fromSqlite(row: Row): Row {
  for (const column in row) {
    const value = row[column];
    if (value instanceof ArrayBuffer) row[column] = Buffer.from(value);
    else if (value instanceof Uint8Array) row[column] = asBuffer(value);
  }
  return row;
}
