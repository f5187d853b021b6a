import { SkillmoatError } from '../error.ts';
import { request, type HttpOptions, type HttpResponse } from '../net/http.ts';
import { packageVersion } from '../package.ts';
import type { Context } from '../settings/context.ts';
import { currentServer, type Server } from '../settings/team-credentials.ts';
import { createClient, type Client } from './client.ts';

type Bounds = Pick<HttpOptions, 'timeoutMs' | 'maxBytes'>;

/** For what a command does on the side, and must not wait long for. */
export const inPassing: Bounds = { timeoutMs: 3000 };

/** For requests that carry skills. */
export const transfer: Bounds = { timeoutMs: 600_000, maxBytes: 1024 ** 3 };

const longestSilenceSeconds = 20;

/**
 * The typed API of a team server, through the user's proxy.
 *
 * @example const { email } = await connect(context).getMe();
 */
export function connect(context: Context, bounds: Bounds = {}, server: Server = currentServer(context)): Client {
  return createClient({
    ...server,
    async fetch(url, { method, headers, body, signal }) {
      const message = {
        method,
        headers: { ...(headers as object), 'user-agent': `skillmoat/${packageVersion()}` },
        body,
        signal: signal ?? undefined,
      } as HttpOptions;
      const response = await send(context, url, { ...bounds, ...message });
      if (response.status !== 401) return asFetched(response);
      response.discard();
      const problem = server.token
        ? `${server.url} does not accept your token`
        : `you are not signed in to ${server.url}`;
      throw new SkillmoatError('unauthenticated', problem, {
        hint: `run \`skillmoat login ${server.url}\`, or set SKILLMOAT_TOKEN`,
      });
    },
  });
}

/** A download may take long, but the server must start on it soon. */
async function send(context: Context, url: string, options: HttpOptions): Promise<HttpResponse> {
  if (options.body !== undefined || options.signal) return request(context, url, options);
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), longestSilenceSeconds * 1000);
  try {
    return await request(context, url, { ...options, signal: silence.signal });
  } catch (error) {
    if (!silence.signal.aborted) throw error;
    throw new SkillmoatError('timed_out', `${new URL(url).origin} did not answer in ${longestSilenceSeconds} seconds`);
  } finally {
    clearTimeout(timer);
  }
}

/** As much of a `Response` as the client reads. Making a real one loads all of `fetch`, which takes longer than a request. */
function asFetched(response: HttpResponse): Response {
  const { url, status, ok, headers } = response;
  if (status === 204) response.discard();
  return {
    url,
    status,
    ok,
    headers: { get: (name: string) => headers[name]?.toString() ?? null },
    json: () => response.json(),
    arrayBuffer: () => response.bytes(),
    get body() {
      const chunks = response.body[Symbol.asyncIterator]();
      const stop = async () => ({ done: true, value: response.discard() }) as const;
      return ReadableStream.from({ [Symbol.asyncIterator]: () => ({ next: () => chunks.next(), return: stop }) });
    },
  } as unknown as Response;
}
