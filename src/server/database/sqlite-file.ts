import { createRequire } from 'node:module';
import type Libsql from 'libsql';
import { hasCode, SkillmoatError } from '../../error.ts';
import { packagePath } from '../../package.ts';

/** The part of libsql's interface that the server uses. */
export interface SqliteFile {
  readonly open: boolean;
  readonly inTransaction: boolean;
  exec(sql: string): unknown;
  prepare(sql: string): SqliteStatement;
  transaction(change: () => void): { immediate(): void };
  close(): unknown;
}

export interface SqliteStatement {
  /** It gives rows. */
  readonly reader: boolean;
  all(values: unknown[]): unknown[];
  run(values: unknown[]): { changes: number | bigint };
  raw(): { get(values: unknown[]): unknown };
}

/** Opens a database with libsql, or with Node's own SQLite where libsql has no binary, as on Windows on Arm. */
export function openSqliteFile(path: string): SqliteFile {
  let Library: typeof Libsql;
  try {
    Library = createRequire(packagePath('package.json'))('libsql') as typeof Libsql;
  } catch (cause) {
    if (!hasCode(cause, 'MODULE_NOT_FOUND')) throw cause;
    return withNodeSqlite(path, cause);
  }
  return new Library(path);
}

/** The types that this package is built with are older than `node:sqlite`. */
interface NodeDatabase {
  isOpen: boolean;
  isTransaction: boolean;
  exec(sql: string): void;
  close(): void;
  prepare(sql: string): {
    columns(): unknown[];
    all(...values: unknown[]): object[];
    get(...values: unknown[]): object | undefined;
    run(...values: unknown[]): { changes: number | bigint };
  };
}

/** SQLite's numbers for the errors that the server tells apart. */
const errorCodes: Record<number, string> = {
  11: 'SQLITE_CORRUPT',
  13: 'SQLITE_FULL',
  26: 'SQLITE_NOTADB',
  267: 'SQLITE_CORRUPT_VTAB',
  778: 'SQLITE_IOERR_WRITE',
};

function withNodeSqlite(path: string, cause: unknown): SqliteFile {
  const sqlite = process.getBuiltinModule('node:sqlite') as
    | { DatabaseSync: new (path: string) => NodeDatabase }
    | undefined;
  const database = sqlite && new sqlite.DatabaseSync(path);
  if (!database || !('isTransaction' in database))
    throw new SkillmoatError('no_sqlite', `libsql is not installed for ${process.platform} on ${process.arch}`, {
      hint: 'run the server on Node.js 24 or later, which has SQLite of its own',
      cause,
    });
  const exec = (sql: string) => withCode(() => database.exec(sql));
  return {
    get open() {
      return database.isOpen;
    },
    get inTransaction() {
      return database.isTransaction;
    },
    exec,
    close: () => database.close(),
    prepare(sql) {
      const statement = withCode(() => database.prepare(sql));
      return {
        reader: statement.columns().length > 0,
        all: (values) => withCode(() => statement.all(...values)).map((row) => ({ ...row })),
        run: (values) => withCode(() => statement.run(...values)),
        raw: () => ({ get: (values) => Object.values(withCode(() => statement.get(...values)) ?? {}) }),
      };
    },
    transaction: (change) => ({
      immediate() {
        exec('begin immediate');
        try {
          change();
          exec('commit');
        } finally {
          if (database.isTransaction) exec('rollback');
        }
      },
    }),
  };
}

function withCode<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    const code = errorCodes[(error as { errcode?: number }).errcode ?? 0];
    throw code ? Object.assign(error as Error, { code }) : error;
  }
}
