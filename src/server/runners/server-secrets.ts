import { dirname, join, resolve } from 'node:path';
import { hasCode, unless } from '../../error.ts';
import { readFolder, readText, statOf } from '../../files/read.ts';
import type { Context, Environment } from '../../settings/context.ts';
import { keepFromRuns } from '../../settings/kept-from-runs.ts';
import type { Log } from '../log.ts';

export const serverVariables = /^(DATABASE_URL|PG[A-Z]+|SKILLMOAT_(KEY|TOKEN|URL|OIDC_\w+))$/;

const secretVariables = ['DATABASE_URL', 'PGPASSWORD', 'SKILLMOAT_KEY', 'SKILLMOAT_OIDC_CLIENT_SECRET'];
const environmentFileName = /^\.env(rc)?\b|\.env$/;
const servicesOwnFiles = ['/etc/skillmoat', '/etc/skillmoat.env', '/etc/default/skillmoat', '/etc/sysconfig/skillmoat'];

/** Notes where this server's data, keys and database credentials are, so that no run on this machine is shown them. */
export function noteServerSecrets(context: Context, folder: string): void {
  const variables = Object.keys(context.env).filter((name) => serverVariables.test(name));
  keepFromRuns(context, [folder, ...postgresFiles(context), ...environmentFiles(context, folder)], {
    variables,
    servers: [folder],
  });
}

/** A server whose user has no state folder to write starts no runs either, and works without the note. */
export function hideServerFromRuns(context: Context, folder: string, log: Log): void {
  try {
    noteServerSecrets(context, folder);
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOENT', 'ENOSPC')) throw error;
    log.warn('runs on this machine cannot be told where the data folder is', { error });
  }
}

function postgresFiles({ env, home, cwd }: Context): string[] {
  if (!env.DATABASE_URL) return [];
  const named = [
    env.PGPASSFILE,
    env.PGSERVICEFILE,
    env.PGSSLKEY,
    URL.parse(env.DATABASE_URL)?.searchParams.get('sslkey'),
  ];
  const usual = ['.pgpass', '.pg_service.conf', '.postgresql'].map((name) => join(home, name));
  return [...usual, ...named.flatMap((path) => (path ? resolve(cwd, path) : []))];
}

/** The files that the server's environment was likely read from: those nearby that hold one of its secrets. */
function environmentFiles({ env, home, cwd }: Context, folder: string): string[] {
  const secrets = secretVariables.flatMap((name) => env[name] || []);
  if (secrets.length === 0) return [];
  const entries = (parent: string, pattern: RegExp) =>
    orNothing(() => readFolder(parent))?.flatMap(({ name }) => (pattern.test(name) ? join(parent, name) : [])) ?? [];
  return [
    ...[cwd, home, dirname(folder)].flatMap((parent) => entries(parent, environmentFileName)),
    ...[join(home, '.config/systemd/user'), '/etc/systemd/system'].flatMap((parent) => entries(parent, /\.service$/)),
    ...entries(home, /^\.(profile|bash_profile|bashrc|zshenv|zshrc|bash_history|zsh_history)$/),
    ...servicesOwnFiles.flatMap((path) => [path, ...entries(path, /./)]),
  ].filter((path) => {
    const text = orNothing(() => (statOf(path)?.isDirectory() ? undefined : readText(path)));
    return secrets.some((secret) => text?.includes(secret));
  });
}

/** What the server's user cannot read, a run cannot either. */
function orNothing<T>(read: () => T): T | undefined {
  return unless(['EACCES', 'EPERM', 'EISDIR'], read);
}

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
