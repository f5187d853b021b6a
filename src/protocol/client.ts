import { SkillmoatError } from '../error.ts';
import { splitLines } from '../text/split-lines.ts';
import { ApiError, type ErrorBody } from './errors.ts';
import { endOfLines, isBytes, isLines, pathOf, type RequestOf, type ResponseOf, type Route } from './route.ts';
import { routes, type Routes } from './routes.ts';

export type Client = {
  [Name in keyof Routes]: (
    ...request: object extends RequestOf<Routes[Name]> ? [RequestOf<Routes[Name]>?] : [RequestOf<Routes[Name]>]
  ) => Promise<ResponseOf<Routes[Name]>>;
};

export interface ClientOptions {
  /** The server's address. A page that the server itself served leaves it out. */
  url?: string;
  /** An API token. A page has its session cookie instead. */
  token?: string;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

interface AnyRequest {
  params?: Record<string, string | number>;
  query?: object;
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/**
 * One method for each route, for Node and the browser. A refusal throws `ApiError`.
 *
 * @example const { items } = await createClient({ url, token }).searchSkills({ query: { q: 'pdf' } });
 */
export function createClient(options: ClientOptions = {}): Client {
  const methods = Object.entries<Route>(routes).map(([name, route]) => [
    name,
    (request: AnyRequest = {}) => call(options, route, request),
  ]);
  return Object.fromEntries(methods) as Client;
}

async function call({ url = '', token, fetch: send = fetch }: ClientOptions, route: Route, request: AnyRequest) {
  const isJson = route.body && !isBytes(route.body);
  const response = await send(url.replace(/\/$/, '') + pathOf(route, request), {
    method: route.method,
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(route.body && { 'content-type': isBytes(route.body) ? route.body.bytes : 'application/json' }),
      ...request.headers,
    },
    body: (isJson ? JSON.stringify(request.body ?? {}) : request.body) as RequestInit['body'],
    signal: request.signal,
  });
  if (!response.ok) throw await errorOf(response);
  if (!route.response) return undefined;
  if (isBytes(route.response)) return new Uint8Array(await response.arrayBuffer());
  if (!response.headers.get('content-type')?.includes('json')) {
    // An answer that nobody reads would hold its connection, and the process, open.
    await response.body?.cancel();
    throw unexpected(response);
  }
  return isLines(route.response) ? readLines(response) : response.json();
}

/** Checked without its schema, so that no web page has to load the schema library before it can start. */
async function errorOf(response: Response): Promise<ApiError> {
  const body = (await response.json().catch(() => undefined)) as Partial<ErrorBody> | null | undefined;
  const { code, message, hint, details } = body?.error ?? {};
  if (typeof code !== 'string' || typeof message !== 'string') return unexpected(response);
  return new ApiError(response.status, code, message, {
    hint: typeof hint === 'string' ? hint : undefined,
    details: typeof details === 'object' ? (details ?? undefined) : undefined,
  });
}

/** A proxy answers so for a server that is down or slow. */
const gatewayStatuses = [502, 503, 504];

export function unexpected({ url, status }: Pick<Response, 'url' | 'status'>): ApiError {
  if (gatewayStatuses.includes(status))
    return new ApiError(status, 'unavailable', 'the server does not answer its proxy', {
      hint: 'try again in a moment',
    });
  if (status === 413)
    return new ApiError(status, 'too_large', 'the proxy in front of the server takes no request of this size', {
      hint: 'ask an admin to let it take bodies of 60 MB',
    });
  return new ApiError(status, 'unexpected_answer', `${url} answered ${status}, and not as a Skillmoat server does`, {
    hint: "check the server's address",
  });
}

async function* readLines(response: Response): AsyncGenerator {
  const cutShort = (cause?: unknown) =>
    new SkillmoatError('cut_short', `the answer from ${response.url} ended early`, { hint: 'try again', cause });
  // Not every browser can iterate a stream itself.
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  const next = () => reader.read().catch((cause: unknown) => Promise.reject(cutShort(cause)));
  try {
    for await (const line of splitLines({ [Symbol.asyncIterator]: () => ({ next }) } as AsyncIterable<string>)) {
      if (line === endOfLines) return;
      yield JSON.parse(line);
    }
    throw cutShort();
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}
