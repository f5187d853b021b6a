import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { writeArchive } from '../../src/archive/write-archive.ts';
import { createClient } from '../../src/protocol/client.ts';
import { createAdmin } from '../../src/server/admin/create-admin.ts';
import { commandLine, withStore } from '../../src/server/admin/with-store.ts';
import { now } from '../../src/server/clock.ts';
import { addMember } from '../../src/server/members/members.ts';
import type { Store } from '../../src/server/store.ts';
import { issueToken } from '../../src/server/tokens/tokens.ts';
import { createContext } from '../../src/settings/context.ts';
import { skillText } from './files.ts';
import type { Machine } from './machine.ts';
import { programs } from './programs.ts';

export const password = 'correct horse battery';

/** Runs the built `skillmoat serve` on a free port, and resolves once it listens. Call `stop` after. */
export async function serve(
  machine: Machine,
  { data = join(machine.root, 'server'), port = 0, env = {}, args = [] as string[], node = process.execPath } = {},
) {
  const words = [programs.skillmoat, 'serve', '--data', data, '--port', String(port), '--json', ...args];
  const { child, output, done } = machine.home.start(node, words, { env });
  const listening = await new Promise<{ url: string; setupUrl: string }>((resolve, reject) => {
    child.stdout.on('data', () => output.stdout.includes('\n') && resolve(JSON.parse(output.stdout.split('\n')[0])));
    done.then(({ stderr }) => reject(new Error(`the server did not start:\n${stderr}`)), reject);
  });
  const context = createContext({ env: { ...machine.env, ...env } });
  return {
    ...listening,
    data,
    child,
    output,
    context,
    /** Works on the server's database directly. */
    withStore: <T>(work: (store: Store) => Promise<T>) => withStore(context, { data }, work),
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return done;
    },
  };
}

/**
 * A server with an admin. Pass `env: { DATABASE_URL }` for PostgreSQL; servers that share `data` are replicas.
 *
 * @example
 * const team = await startTeam(machine);
 * const ada = await team.member('ada');
 * await machine.project.runWith({ env: ada.env }, 'account', 'list');
 */
export async function startTeam(machine: Machine, options: Parameters<typeof serve>[1] = {}) {
  const server = await serve(machine, options);
  const { url, data, context } = server;
  const signedIn = async (token: string) => {
    const api = createClient({ url, token });
    return { ...(await api.getMe()), token, api, env: { SKILLMOAT_URL: url, SKILLMOAT_TOKEN: token } };
  };
  const created = await createAdmin(context, { data, email: 'admin@example.invalid' });
  const admin = { ...(await signedIn(created.token)), passwordUrl: created.passwordUrl };

  return {
    ...server,
    admin,
    stranger: createClient({ url }),

    /** Someone with an API token and no password. */
    async member(name = `member-${randomUUID().slice(0, 8)}`) {
      const { token } = await server.withStore(({ db }) =>
        db.transaction().execute(async (tx) => {
          const member = await addMember(tx, { email: `${name}@example.invalid`, role: 'member' });
          return issueToken(tx, commandLine, member, { name: 'test' });
        }),
      );
      return signedIn(token);
    },

    /** Someone who joined by invitation with `password`. Their `api` uses the session cookie. */
    async browserMember(name, role: 'member' | 'admin' = 'member') {
      const invitation = await admin.api.createInvitation({ body: { email: `${name}@example.invalid`, role } });
      const browser = cookieClient(url);
      return { ...browser, ...(await browser.api.useLink({ body: { token: tokenOf(invitation.url), password } })) };
    },

    /** A project with nothing but a name. Returns its id. */
    async project(name = randomUUID()) {
      const id = randomUUID();
      await server.withStore(({ db }) => db.insertInto('projects').values({ id, name, createdAt: now() }).execute());
      return id;
    },

    /** Submits a version as the admin and approves it. */
    async publish(name, files = {}) {
      const { version } = await admin.api.submitSkill({ params: { name }, body: await skillArchive(name, files) });
      return admin.api.approveSkill({ params: { name, version }, body: { force: true } });
    },
  };
}

export type Team = Awaited<ReturnType<typeof startTeam>>;

/** A client that keeps cookies and names its origin, as the server's own pages do. */
export function cookieClient(url) {
  const cookies = new Map<string, string>();
  const cookie = () => [...cookies.values()].join('; ');
  const send = async (address, init: RequestInit = {}) => {
    const headers = { origin: url, cookie: cookie(), ...(init.headers as object) };
    const response = await fetch(address, { ...init, headers, redirect: 'manual' });
    for (const line of response.headers.getSetCookie()) cookies.set(line.split('=')[0], line.split(';')[0]);
    return response;
  };
  return { cookie, send, api: createClient({ url, fetch: send }) };
}

/** The secret in a one-use link. */
export const tokenOf = (link) => new URL(link).hash.slice(1);

/** A skill's tar.gz, from files in the form that `writeTree` takes. SKILL.md is supplied if it is missing. */
export function skillArchive(name, files = {}) {
  const all = { 'SKILL.md': skillText(name), ...files };
  return writeArchive(
    Object.keys(all).map((path) => ({
      path,
      bytes: Buffer.from(all[path].content ?? all[path]),
      executable: all[path].mode === 0o755,
    })),
  );
}
