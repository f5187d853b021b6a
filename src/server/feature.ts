import type { WebSocket } from 'ws';
import type { $ZodType, output } from 'zod/v4/core';
import type { Member } from '../protocol/members.ts';
import type { Bytes, Lines, ParamNames, Route, RouteTable } from '../protocol/route.ts';
import type { Context } from '../settings/context.ts';
import type { Actor } from './audit/record.ts';
import type { Background } from './background.ts';
import type { Log } from './log.ts';
import type { Bus } from './replicas/bus.ts';
import type { Auth } from './sign-in/auth.ts';
import type { Provider } from './sign-in/provider.ts';
import type { Store } from './store.ts';
import type { Metrics } from './system/metrics.ts';
import type { Workers } from './uploads/workers.ts';

/** What every feature is given. */
export interface Services extends Store {
  context: Context;
  /** The address that links start with, without a trailing slash. */
  url: string;
  /** Where a program on this machine reaches this very replica. */
  localUrl: string;
  background: Background;
  bus: Bus;
  log: Log;
  metrics: Metrics;
  sessions: Sessions;
  workers: Workers;
  /** Aborts when shutdown begins. An answer that would stream for ever must end then. */
  stopping: AbortSignal;
}

/**
 * One part of the server. A new one is a folder here, a table of routes in `src/protocol/routes.ts`, a migration in
 * `database/migration-list.ts` with its rows in `database/tables.ts`, and a line in `feature-list.ts`.
 */
export interface Feature<Table extends RouteTable> {
  handlers: { [Name in keyof Table]: (call: RouteCall<Table[Name]>) => Promise<Answer<Table[Name]>> };
  /** For a `machine` route that takes JSON: checks its secret before the body is read. */
  gates?: { [Name in keyof Table]?: (request: Request) => Promise<unknown> };
  /** Each runs at start and again `everyMs` after it ends, on every replica. A failure is logged. */
  chores?: Chore[];
  /** Runs once the server answers requests. */
  start?(): Promise<void>;
}

export interface Chore {
  name: string;
  everyMs: number;
  run(): Promise<void>;
}

export interface Caller extends Member {
  /** The API token or the browser session that the request came with. */
  tokenId: string | null;
  sessionId: string | null;
}

export interface Sessions {
  provider: Provider | undefined;
  /** Loads better-auth on first use, so a server that only programs call never pays for it. */
  auth(): Promise<Auth>;
  /** The same with the provider. It is apart because it waits for the provider, and no password or session may. */
  authWithProvider(): Promise<Auth>;
  /** The member whose session cookie is in these headers. */
  callerOf(headers: Headers): Promise<Caller | undefined>;
}

/** A request that has passed the route's access check and schemas. */
export interface RouteCall<R extends Route> {
  caller: R['access'] extends 'public' | 'machine'
    ? undefined
    : R['access'] extends 'directory'
      ? Caller | undefined
      : Caller;
  /** The caller, for `recordAudit`. */
  actor: Actor;
  params: R['params'] extends $ZodType ? output<R['params']> : Record<ParamNames<R['path']>, string>;
  query: R['query'] extends $ZodType ? output<R['query']> : undefined;
  /** Bytes come as they arrive; `readBody` collects them under a limit. */
  body: R['body'] extends $ZodType
    ? output<R['body']>
    : R['body'] extends Bytes
      ? AsyncIterable<Uint8Array>
      : undefined;
  /** For its headers, and its `signal`, which aborts if the client leaves. */
  request: Request;
  /** Headers to add to the answer. */
  headers: Headers;
}

/** For a socket, the function that takes it once it is open; for a redirect, the address. To refuse, throw `ApiError`. */
export type Answer<R extends Route> = R['response'] extends $ZodType
  ? output<R['response']>
  : R['response'] extends Lines<infer Schema>
    ? AsyncIterable<output<Schema>>
    : R['response'] extends Bytes
      ? string | Uint8Array | AsyncIterable<string | Uint8Array>
      : R['response'] extends 'socket'
        ? (socket: WebSocket) => void
        : R['response'] extends 'redirect'
          ? string
          : void;

/** A feature whatever its routes. */
export interface AnyFeature extends Omit<Feature<RouteTable>, 'handlers'> {
  handlers: Record<string, (call: never) => Promise<unknown>>;
}
