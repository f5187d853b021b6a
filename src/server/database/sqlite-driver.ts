import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  type QueryResult,
  type TransactionSettings,
} from 'kysely';
import Libsql from 'libsql';
import { asBuffer } from '../../archive/format.ts';
import type { Row } from './database.ts';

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

  constructor(path: string) {
    this.#writer = new Handle(path);
    this.#reader = new Handle(path);
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    const connection: DatabaseConnection = {
      executeQuery: async <R>(query: CompiledQuery) => {
        if (this.#transactions.has(connection)) return this.#writer.run<R>(query);
        if (query.query.kind === 'SelectQueryNode') return this.#reader.run<R>(query);
        const done = await this.#takeTurn();
        try {
          return this.#writer.run<R>(query);
        } finally {
          done();
        }
      },
      streamQuery: () => {
        throw new Error('the SQLite driver does not stream');
      },
    };
    return connection;
  }

  async beginTransaction(connection: DatabaseConnection, { accessMode }: TransactionSettings): Promise<void> {
    this.#transactions.set(connection, await this.#takeTurn());
    // A transaction that takes the write lock late fails at once if another process has written since it began.
    this.#writer.run(CompiledQuery.raw(accessMode === 'read only' ? 'begin' : 'begin immediate'));
  }

  async commitTransaction(): Promise<void> {
    this.#writer.database.exec('commit');
  }

  async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    // Some errors, such as a full disk, have rolled it back already.
    if (this.#transactions.has(connection) && this.#writer.database.inTransaction)
      this.#writer.database.exec('rollback');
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

  #takeTurn(): Promise<() => void> {
    const before = this.#lastTurn;
    let done: () => void;
    this.#lastTurn = new Promise((resolve) => (done = resolve));
    return before.then(() => done);
  }
}

class Handle {
  readonly database: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();

  constructor(path: string) {
    this.database = new Libsql(path);
    this.database.exec(`
      pragma busy_timeout = 15000;
      pragma journal_mode = wal;
      pragma synchronous = full;
      pragma fullfsync = on;
      pragma foreign_keys = on;
      pragma journal_size_limit = 16000000;
    `);
  }

  run<R>({ sql, parameters }: CompiledQuery): QueryResult<R> {
    if (!this.database.open) throw new Error('the database is closed');
    const statement = this.#prepare(sql);
    const values = parameters.map(toSqlite);
    if (statement.reader) return { rows: (statement.all(values) as Row[]).map(fromSqlite) as R[] };
    return { rows: [], numAffectedRows: BigInt(statement.run(values).changes) };
  }

  #prepare(sql: string): Libsql.Statement {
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
  for (const column in row) if (row[column] instanceof ArrayBuffer) row[column] = Buffer.from(row[column]);
  return row;
}
