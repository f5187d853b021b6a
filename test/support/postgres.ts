import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';

/**
 * A real PostgreSQL in a scratch folder, reached by a socket in that folder or at `port`. Call `stop` after.
 * It skips flushing to disk unless `durable` is set.
 */
export async function startPostgres({ durable = false, port = 0 } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'moat-pg-'));
  const data = join(folder, 'data');
  const options = { cwd: folder, env: { LC_ALL: 'C' }, ...unprivilegedOwner(folder) };
  await promisify(execFile)(program('initdb'), ['-D', data, '-U', 'moat', '-A', 'trust', '-E', 'UTF8', '-N'], options);

  // The server must not rely on the default isolation.
  const settings = [
    'default_transaction_isolation=serializable',
    ...(port ? ['listen_addresses=127.0.0.1', `port=${port}`] : ['listen_addresses=']),
    'max_connections=200',
    `fsync=${durable ? 'on' : 'off'}`,
  ];
  const server = spawn(program('postgres'), ['-D', data, '-k', folder, ...settings.flatMap((line) => ['-c', line])], {
    ...options,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const quit = () => server.kill('SIGQUIT');
  process.once('exit', quit);
  const exited = once(server, 'exit');
  await new Promise((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (text) => (log = log.slice(-4000) + text).includes('ready to accept') && resolve(log));
    exited.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
  });

  const urlOf = (name) =>
    port
      ? `postgres://moat@127.0.0.1:${port}/${name}`
      : `postgres://moat@localhost/${name}?host=${encodeURIComponent(folder)}`;
  let databases = 0;
  return {
    /** Makes an empty database and returns its `DATABASE_URL`. */
    async createDatabase() {
      const name = `test${++databases}`;
      await runSql(urlOf('postgres'), `create database ${name}`);
      return urlOf(name);
    },
    async stop() {
      process.off('exit', quit);
      quit();
      await exited;
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** A database as SQL text, without the lines that only `psql` reads. */
export const dumpDatabase = (url) =>
  execFileSync(program('pg_dump'), ['--inserts', '--no-owner', url], { encoding: 'utf8', maxBuffer: 2 ** 28 }).replace(
    /^\\(un)?restrict .*$/gm,
    '',
  );

export async function runSql(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(text).finally(() => client.end());
}

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;

/** PostgreSQL refuses to run as root. */
function unprivilegedOwner(folder) {
  if (process.getuid?.() !== 0) return {};
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
  chownSync(folder, uid, gid);
  return { uid, gid };
}

/** Debian keeps the server's programs off the path. */
function program(name) {
  const debian = '/usr/lib/postgresql';
  const folders = [
    ...(existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, 'bin')) : []),
    ...(process.env.PATH ?? '').split(delimiter),
  ];
  const folder = folders.find((candidate) => existsSync(join(candidate, 'initdb')));
  if (!folder) throw new Error('these tests need PostgreSQL: `initdb` is not installed');
  return join(folder, name);
}
