import { sha256 } from '../../files/hash.ts';
import { ApiError } from '../../protocol/errors.ts';
import type { Hello } from '../../protocol/link/messages.ts';
import { isAbove, type PermissionMode } from '../../protocol/run.ts';
import type { Runner, RunnerSummary } from '../../protocol/runners.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/wording.ts';
import { now } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';
import { bearerOf } from '../http/access.ts';
import { firstThatFit } from './first-that-fit.ts';

/** How often a replica vouches for its sockets, and how long that counts if the replica dies. */
export const presence = { everyMs: 5000, lastsMs: 20_000 };

/** One socket of one runner. Nothing that was asked on it carries over to the next. */
export interface Connection {
  id: string;
  runnerId: string;
  /** How many runs it works on at once, where this replica holds the socket. */
  places?: number;
}

export type RunnerFacts = Omit<Hello, 'type' | 'linkVersion' | 'runs' | 'places'>;

type Row = Tables['runners'];

export function toRunner({ id, name, builtIn, connectionId, seenAt, createdAt, facts }: Row): Runner {
  const unknown = { version: null, defaultProfile: null, maxPermissionMode: null };
  const {
    exposure,
    besideServer: _besideServer,
    checksPolicy: _checksPolicy,
    takesTasks: _takesTasks,
    ...told
  } = facts
    ? (JSON.parse(facts) as RunnerFacts)
    : {
        ...unknown,
        profiles: [],
        folders: [],
        sourceHosts: [],
        exposure: undefined,
        besideServer: undefined,
        checksPolicy: undefined,
        takesTasks: undefined,
      };
  return {
    id,
    name,
    status: isOnline({ connectionId, seenAt }) ? 'online' : 'offline',
    builtIn: builtIn === 1,
    ...told,
    adminsOnly: (isBesideServer({ builtIn, facts }) && exposure) || null,
    lastSeenAt: seenAt,
    createdAt,
  };
}

/** Whether only the enclosure keeps its runs from a server's secrets. */
export function isBesideServer({ builtIn, facts }: Pick<Row, 'builtIn' | 'facts'>): boolean {
  return builtIn === 1 || (facts !== null && (JSON.parse(facts) as RunnerFacts).besideServer === true);
}

export function toRunnerSummary(row: Row): RunnerSummary {
  const { id, name, status, profiles, defaultProfile, maxPermissionMode, sourceHosts, adminsOnly } = toRunner(row);
  return { id, name, status, profiles, defaultProfile, maxPermissionMode, sourceHosts, adminsOnly };
}

export function factsOf({
  version,
  profiles,
  defaultProfile,
  maxPermissionMode,
  folders,
  sourceHosts,
  exposure,
  besideServer,
  checksPolicy,
  takesTasks,
}: Hello) {
  const most = 16 * 1024;
  const lists = {
    profiles: firstThatFit(profiles, most),
    folders: firstThatFit(folders, most),
    sourceHosts: firstThatFit(sourceHosts, most),
  };
  return JSON.stringify({
    version,
    defaultProfile,
    maxPermissionMode,
    exposure,
    besideServer,
    checksPolicy,
    takesTasks,
    ...lists,
  } satisfies RunnerFacts);
}

export async function findRunner(db: Queries, id: string | null): Promise<RunnerSummary | undefined> {
  const row = id && (await db.selectFrom('runners').selectAll().where('id', '=', id).executeTakeFirst());
  return row ? toRunnerSummary(row) : undefined;
}

/** The runner whose token a request came with. */
export async function requireRunnerToken(db: Queries, { headers }: Request): Promise<{ id: string; hash: string }> {
  const hash = sha256(bearerOf(headers));
  const runner = await db.selectFrom('runners').select(['id', 'hash']).where('hash', '=', hash).executeTakeFirst();
  if (runner) return runner;
  throw new ApiError(401, 'unauthenticated', "the runner's token is unknown or revoked", { hint: 'pair it again' });
}

export async function connectionOf(db: Queries, runnerId: string): Promise<Connection | undefined> {
  const runners = db.selectFrom('runners').select(['connectionId', 'seenAt']);
  const row = await runners.where('id', '=', runnerId).executeTakeFirst();
  return row && isOnline(row) ? { id: row.connectionId!, runnerId } : undefined;
}

export async function requireConnection(db: Queries, runnerId: string | null): Promise<Connection> {
  if (runnerId === null) throw noRunner();
  const connection = await connectionOf(db, runnerId);
  if (connection) return connection;
  throw runnerOffline();
}

export function runnerOffline(): ApiError {
  return new ApiError(503, 'runner_offline', 'the runner is offline', {
    hint: 'start `skillmoat runner` on its machine, then try again',
  });
}

export function noRunner(): ApiError {
  return new ApiError(409, 'no_runner', 'the project has no runner', { hint: 'ask an admin to give it one' });
}

/** Refuses early what the runner has said that it would refuse. The runner itself is what enforces it. */
export function requireOffered(
  { name, profiles, maxPermissionMode }: RunnerSummary,
  wanted: { profile?: string | null; permissionMode?: PermissionMode },
): void {
  if (maxPermissionMode === null) return;
  if (wanted.profile && !profiles.some((profile) => profile.name === wanted.profile)) {
    throw new ApiError(422, 'unknown_profile', `${name} has no profile named ${oneLine(wanted.profile)}`, {
      hint: `it has ${listSome(profiles.map((profile) => profile.name)) || 'none: install an agent there'}`,
    });
  }
  if (wanted.permissionMode && isAbove(wanted.permissionMode, maxPermissionMode))
    throw new ApiError(422, 'above_ceiling', `the policy of ${name} permits no more than ${maxPermissionMode}`);
}

function isOnline({ connectionId, seenAt }: Pick<Row, 'connectionId' | 'seenAt'>): boolean {
  return connectionId !== null && seenAt! > now(-presence.lastsMs);
}
