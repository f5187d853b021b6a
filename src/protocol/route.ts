import type { $ZodType, input, output } from 'zod/v4/core';

/**
 * Who may call a route.
 *
 * | Access | Who |
 * |---|---|
 * | `public` | Anyone |
 * | `directory` | Any member, and anyone once an admin has made the directory public |
 * | `member` | Anyone signed in, by session cookie or by `Authorization: Bearer` and an API token |
 * | `viewer`, `operator` | A member with at least that role in the project that the path's `:projectId` names, or an admin |
 * | `admin` | An admin |
 * | `machine` | A program with a secret of its own in the header `credential`. The handler checks it before all else |
 */
export type Access = 'public' | 'directory' | 'member' | 'viewer' | 'operator' | 'admin' | 'machine';

/** Raw bytes of one media type. */
export interface Bytes {
  bytes: string;
}

export const csvType = 'text/csv; charset=utf-8';

/** One JSON value a line, streamed. The last line is `endOfLines`, so that a cut stream is never taken for a whole one. */
export interface Lines<Schema extends $ZodType = $ZodType> {
  lines: Schema;
}

/** A page names here the member whose data it shows. The session of another, who has signed in since, is refused. */
export const expectedMemberHeader = 'skillmoat-member';

export const endOfLines = '{"end":true}';

/** A status and a stable code, such as `409 last_admin`. */
export type Refusal = `${number} ${string}`;

/** One row of the table from which the server, its OpenAPI description and every client are made. */
export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** In full, with `:name` for each parameter. */
  path: string;
  access: Access;
  /** For `machine` access: the header without which the answer is 401. */
  credential?: string;
  summary: string;
  /** Checks the path's parameters. Without it each is any text. */
  params?: $ZodType;
  query?: $ZodType;
  /** JSON of up to 1 MB, or bytes that the handler reads and limits itself. */
  body?: $ZodType | Bytes;
  /** Without one the answer is 204. `socket` is a WebSocket upgrade; `redirect` is for a browser to follow. */
  response?: $ZodType | Bytes | Lines | 'socket' | 'redirect';
  /** Its own errors; `errorsOf` adds those that routes share. The server's tests fail on one that is not declared. */
  errors?: readonly Refusal[];
  /** It also passes on a runner's refusal, with the runner's code and its kind in `details.kind`. */
  asksRunner?: boolean;
}

export type RouteTable = Record<string, Route>;

/** Keeps each row's exact type. Its key names the client's method, the server's handler and the OpenAPI operation. */
export function defineRoutes<const Table extends RouteTable>(table: Table): Table {
  return table;
}

export type ParamNames<Path extends string> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParamNames<Tail>
    : Rest
  : never;

type Part<Key extends string, Value> = object extends Value ? { [K in Key]?: Value } : { [K in Key]: Value };

/** What a caller passes. */
export type RequestOf<R extends Route> = Part<'params', Record<ParamNames<R['path']>, string | number>> &
  (R['query'] extends $ZodType ? Part<'query', input<R['query']>> : unknown) &
  (R['body'] extends $ZodType
    ? Part<'body', input<R['body']>>
    : R['body'] extends Bytes
      ? { body: Uint8Array | Blob | string }
      : unknown) & { signal?: AbortSignal; headers?: Record<string, string> };

/** What a caller gets. */
export type ResponseOf<R extends Route> = R['response'] extends $ZodType
  ? output<R['response']>
  : R['response'] extends Lines<infer Schema>
    ? AsyncIterable<output<Schema>>
    : R['response'] extends Bytes
      ? Uint8Array
      : void;

export function isBytes(shape: Route['body'] | Route['response']): shape is Bytes {
  return typeof shape === 'object' && 'bytes' in shape;
}

export function isLines(shape: Route['response']): shape is Lines {
  return typeof shape === 'object' && 'lines' in shape;
}

/** @example pathOf(routes.getSkill, { params: { name: 'pdf' }, query: { version: 2 } }) // '/api/v1/directory/skills/pdf?version=2' */
export function pathOf(
  route: Route,
  { params = {}, query = {} }: { params?: Record<string, string | number>; query?: object } = {},
): string {
  const path = route.path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name]!));
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) {
    if (value !== undefined && value !== null) search.set(key, String(value));
  }
  return search.size > 0 ? `${path}?${search.toString()}` : path;
}
