import type { Environment } from '../../settings/context.ts';

/** Whether PostgreSQL lets this machine in over TCP without a password, as it then would a run, which has the network. */
export async function isDatabaseOpen({ DATABASE_URL }: Environment): Promise<boolean> {
  if (!DATABASE_URL) return false;
  const { Client } = await import('pg');
  const { host, port, user, database } = new Client({ connectionString: DATABASE_URL });
  // A run cannot see the server's socket.
  if (host.startsWith('/')) return false;
  const password = () => Promise.reject(new Error('a run has no password'));
  const client = new Client({ host, port, user, database, password, connectionTimeoutMillis: 3000 });
  client.on('error', () => {});
  const [attempt] = await Promise.allSettled([client.connect()]);
  void client.end().catch(() => {});
  return attempt.status === 'fulfilled';
}
