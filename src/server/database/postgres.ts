import { Kysely, PostgresDialect, sql, type PostgresPool, type PostgresPoolClient } from 'kysely';
import { Pool, TypeOverrides, types } from 'pg';
import { messageOf, SkillmoatError } from '../../error.ts';
import { notAnswering } from '../../protocol/errors.ts';
import { minute, within } from '../clock.ts';
import type { Log } from '../log.ts';
import type { Database, Row } from './database.ts';
import { matchingAll } from './filters.ts';
import { openChannel } from './postgres-channel.ts';
import type { Tables } from './tables.ts';

/**
 * A lock only helps if what is read after it is fresh. A replica that freezes must not keep its locks. Nothing may be
 * acknowledged before it is on disk.
 */
const sessionSettings = `set default_transaction_isolation = 'read committed';
  set idle_in_transaction_session_timeout = '2min';
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`;

const connectingMs = 10_000;
/** A migration or a restore may rightly take long over one statement. */
const statementMs = { upkeep: 30 * minute, request: 15_000 };

export async function openPostgres(url: string, log: Log): Promise<Database> {
  // Counts and sums are numbers on SQLite too.
  const parsers = new TypeOverrides();
  for (const type of [types.builtins.INT8, types.builtins.NUMERIC]) parsers.setTypeParser(type, Number);

  const pool = new Pool({
    connectionString: url,
    types: parsers,
    // An idle connection to a database that has frozen would keep a stopped server's process alive.
    allowExitOnIdle: true,
    connectionTimeoutMillis: connectingMs,
    onConnect: (client) =>
      within(connectingMs, client.query(sessionSettings), () => Promise.reject(notAnswering('the database'))),
  });
  // Without listeners a dropped connection would end the process. A query that was using it fails by itself.
  pool.on('error', (error) => log.warn('lost a database connection', { error: error.message }));
  pool.on('connect', (client) => client.on('error', () => {}));
  try {
    (await pool.connect()).release();
  } catch (error) {
    await pool.end();
    const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new SkillmoatError('database_unreachable', `cannot connect to PostgreSQL: ${reason}`, {
      hint: 'check DATABASE_URL, or unset it to use SQLite',
      cause: error,
    });
  }

  let longestStatementMs = statementMs.upkeep;
  const dialect = new PostgresDialect({ pool: poolWithDeadlines(pool, () => longestStatementMs) });
  const db = new Kysely<Tables>({ dialect });
  return {
    engine: 'postgres',
    db,
    types: { serial: sql`bigserial primary key`, bytes: sql`bytea`, key: sql`text collate "C"` },
    openChannel: (listener) => openChannel(url, listener, log),
    startServing: () => void (longestStatementMs = statementMs.request),
    matching: async (_table, filters) => matchingAll(filters),

    async lock(tx, name) {
      await sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`.execute(tx);
    },
    async makeAppendOnly(tx, table) {
      await sql`create or replace function refuse_change() returns trigger language plpgsql
        as $$ begin raise exception '% is append-only', tg_table_name; end $$`.execute(tx);
      await sql`create trigger append_only before update or delete or truncate on ${sql.table(table)}
        for each statement execute function refuse_change()`.execute(tx);
    },
    async despiteAppendOnly(tx, table, change) {
      await sql`alter table ${sql.table(table)} disable trigger append_only`.execute(tx);
      await change();
      await sql`alter table ${sql.table(table)} enable trigger append_only`.execute(tx);
    },
    async tableNames(tx) {
      const { rows } = await sql<{ name: string }>`select relname as name from pg_class
        where relkind = 'r' and relnamespace = to_regnamespace(quote_ident(current_schema())) order by oid`.execute(tx);
      return rows.map(({ name }) => name);
    },
    async *readTable(tx, table) {
      await sql`declare reading no scroll cursor for select * from ${sql.table(table)}`.execute(tx);
      for (;;) {
        const { rows } = await sql<Row>`fetch 50 from reading`.execute(tx);
        if (rows.length === 0) break;
        yield rows;
      }
      await sql`close reading`.execute(tx);
    },
    async dropRemnants(tables) {
      await sql`vacuum ${sql.join(tables.map((table) => sql.table(table)))}`
        .execute(db)
        .catch((error: unknown) => log.warn('deleted rows are left for autovacuum', { error: messageOf(error) }));
    },
    async resumeSerials(tx) {
      const { rows } = await sql<{ table: string; column: string }>`
        select table_name as "table", column_name as "column" from information_schema.columns
        where table_schema = current_schema() and column_default like 'nextval(%'`.execute(tx);
      for (const { table, column } of rows) {
        await sql`select setval(pg_get_serial_sequence(quote_ident(${table}), ${column}), max(${sql.id(column)}))
          from ${sql.table(table)}`.execute(tx);
      }
    },
  };
}

/**
 * A pool whose every statement has a deadline. pg's own `query_timeout` would put the connection back with its
 * transaction still open; this closes it, and PostgreSQL then rolls back.
 */
function poolWithDeadlines(pool: Pool, longestStatementMs: () => number): PostgresPool {
  const silent = () => notAnswering('the database');
  return {
    end: () => pool.end(),
    async connect() {
      const client = await pool.connect().catch((cause: unknown) => Promise.reject(Object.assign(silent(), { cause })));
      let isClosed = false;
      const close = () => {
        if (!isClosed) client.release(true);
        isClosed = true;
        return Promise.reject(silent());
      };
      const query = (text: string, values: unknown[]) =>
        isClosed ? close() : within(longestStatementMs(), client.query(text, values), close);
      return { query, release: () => isClosed || client.release() } as unknown as PostgresPoolClient;
    },
  };
}
