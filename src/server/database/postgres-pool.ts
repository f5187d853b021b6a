import type { PostgresPool, PostgresPoolClient } from 'kysely';
import type { Pool } from 'pg';
import { notAnswering } from '../../protocol/errors.ts';
import { within } from '../deadline.ts';

/**
 * A pool whose every statement has a deadline. pg's own `query_timeout` would put the connection back with its
 * transaction still open; this closes it, and PostgreSQL then rolls back.
 */
export function poolWithDeadlines(pool: Pool, longestStatementMs: () => number): PostgresPool {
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
