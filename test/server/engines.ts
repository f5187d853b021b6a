import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { errorsOf } from '../../src/protocol/route-errors.ts';
import { routes } from '../../src/protocol/routes.ts';
import { lacks } from '../platforms.ts';
import { createMachine, type Machine } from '../support/machine.ts';
import { startPostgres, type Postgres } from '../support/postgres.ts';
import { startTeam, type Team } from '../support/server.ts';

export interface Engine {
  name: 'sqlite' | 'postgres';
  /** The environment that gives a server an empty database of this kind. */
  emptyDatabase: () => Promise<{ DATABASE_URL?: string }>;
}

/** Declares the same tests once for each kind of database. */
export function onEachEngine(suite: (engine: Engine) => void) {
  describe('on SQLite', () => suite({ name: 'sqlite', emptyDatabase: async () => ({}) }));

  describe.skipIf(lacks('postgres'))('on PostgreSQL', () => {
    let postgres: Postgres;
    beforeAll(async () => void (postgres = await startPostgres()));
    afterAll(() => postgres?.stop());
    suite({ name: 'postgres', emptyDatabase: async () => ({ DATABASE_URL: await postgres.createDatabase() }) });
  });
}

export type SharedTeam = Team & { machine: Machine };

/** One server for all the tests of the enclosing `describe`. The object is filled in before they run. */
export function sharedTeam(engine: Engine, environment = async () => ({})) {
  const team = {} as SharedTeam;
  beforeAll(async () => {
    team.machine = createMachine();
    Object.assign(
      team,
      await startTeam(team.machine, {
        env: { ...(await engine.emptyDatabase()), ...(await environment()) },
        args: ['--no-runner'],
      }),
    );
  });
  afterAll(async () => {
    await team.stop?.();
    team.machine.dispose();
    expect(undeclaredErrors(team.output.stderr)).toEqual([]);
  });
  return team;
}

/** The errors in a server's log that their routes do not declare, and so OpenAPI would not list. */
export function undeclaredErrors(log: string) {
  const refused = log
    .split('\n')
    .flatMap((line) => (line.includes('"message":"request"') ? [JSON.parse(line)] : []))
    .filter(({ route, code, kind }) => code && routes[route] && !(kind && routes[route].asksRunner));
  return refused.flatMap(({ route, status, code }) =>
    errorsOf(routes[route]).includes(`${status} ${code}`) ? [] : [`${route}: ${status} ${code}`],
  );
}

/** The status and code with which a call is refused, such as `404 not_found`. */
export function refusal(call: Promise<unknown>) {
  return call.then(
    () => 'not refused',
    (error) => (error.status ? `${error.status} ${error.code}` : Promise.reject(error)),
  );
}

/** Kills a server when the test ends. */
export async function stopsAfter<Server extends Pick<Team, 'stop'>>(starting: Promise<Server>) {
  const server = await starting;
  onTestFinished(() => server.stop('SIGKILL').then(() => {}));
  return server;
}
