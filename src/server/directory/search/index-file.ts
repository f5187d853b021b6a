import { closeSync, openSync, rmSync } from 'node:fs';
import { hasCode, unless } from '../../../error.ts';
import { openSqliteFile, type SqliteFile, type SqliteStatement } from '../../database/sqlite-file.ts';

/** Raise it when terms are made or held in another way. */
const format = 1;

const schema = `
  create table skills (id integer primary key, version integer, installs integer, name text, description text);
  create index popular on skills (installs desc, id);
  create virtual table postings using fts5 (name, description, content = skills, content_rowid = id, tokenize = ascii, detail = column, columnsize = 0);
  create table terms (term text primary key, holders integer) without rowid;
  create table state (json text);
  pragma user_version = ${format};`;

/**
 * The SQLite file that holds the search index, whichever database holds the directory. It is a cache: one that is
 * unreadable or of another format is made anew. Replicas that share a data folder can share it.
 */
export class IndexFile {
  readonly #path: string;
  readonly #statements = new Map<string, SqliteStatement>();
  #database: SqliteFile | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /** The first column of the first row. Many rows are gathered in SQL, which is several times faster than the driver. */
  value<T>(sql: string, ...values: unknown[]): T | undefined {
    return (this.#prepare(sql).raw().get(values) as [T | null] | undefined)?.[0] ?? undefined;
  }

  run(sql: string, ...values: unknown[]): void {
    this.#prepare(sql).run(values);
  }

  write(change: () => void): void {
    this.#open().transaction(change).immediate();
  }

  /** Leaves no trace of the words, in the file or its log. */
  empty(): void {
    this.write(() =>
      this.#open().exec(`insert into postings (postings) values ('delete-all');
        delete from skills; delete from terms; delete from state;`),
    );
    this.#open().exec('pragma wal_checkpoint(truncate)');
  }

  /** Deletes the file if this error says that it is damaged. */
  discardIfDamaged(error: unknown): boolean {
    if (!hasCode(error, 'SQLITE_NOTADB', 'SQLITE_CORRUPT', 'SQLITE_CORRUPT_VTAB')) return false;
    this.#discard();
    return true;
  }

  #discard(): void {
    this.#statements.clear();
    this.#database?.close();
    this.#database = undefined;
    for (const ending of ['', '-wal', '-shm']) rmSync(this.#path + ending, { force: true });
  }

  #open(): SqliteFile {
    if (this.#database) return this.#database;
    unless(['EEXIST'], () => closeSync(openSync(this.#path, 'wx', 0o600)));
    const database = (this.#database = openSqliteFile(this.#path));
    database.exec(`pragma busy_timeout = 15000; pragma journal_mode = wal; pragma synchronous = normal;
      pragma secure_delete = on; pragma cache_size = -32000;`);
    const formatOnDisk = () => this.value<number>('pragma user_version');
    this.write(() => formatOnDisk() === 0 && database.exec(schema));
    if (formatOnDisk() === format) return database;
    this.#discard();
    return this.#open();
  }

  #prepare(sql: string): SqliteStatement {
    const database = this.#open();
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = database.prepare(sql)));
    return statement;
  }
}
