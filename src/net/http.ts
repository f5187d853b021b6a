import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { pipeline, Readable } from 'node:stream';
import { messageOf, SkillmoatError } from '../error.ts';
import type { Context } from '../settings/context.ts';
import { count, formatBytes } from '../text/wording.ts';
import { exchange } from './exchange.ts';

export interface HttpOptions {
  method?: string;
  /** Only `accept` follows a redirect to another origin, so credentials never do. */
  headers?: Record<string, string>;
  /** A stream is sent as it comes, and cannot be sent again after a redirect. */
  body?: string | Uint8Array | AsyncIterable<Uint8Array>;
  /** For the whole exchange, reading the body included. 30 seconds by default; `Infinity` for a stream that stays open. */
  timeoutMs?: number;
  /** The most that the body may hold once unpacked. 10 MB by default. */
  maxBytes?: number;
  /** The hint for a body past that limit. */
  limitHint?: string;
  signal?: AbortSignal;
}

/** Read the body in one of the three ways, or discard it. */
export interface HttpResponse {
  /** Where the answer came from, after redirects. */
  url: string;
  status: number;
  ok: boolean;
  headers: IncomingHttpHeaders;
  body: AsyncIterable<Buffer>;
  bytes(): Promise<Buffer>;
  json(): Promise<unknown>;
  discard(): void;
}

const mostRedirects = 10;

/**
 * Sends a request, through the proxy that the environment names, and follows redirects. Any status is a result.
 * It throws `offline`, `invalid_url`, `unreachable`, `timed_out`, `bad_redirect` or, while reading, `too_large`.
 *
 * @example const answer = await request(context, url, { method: 'POST', body: JSON.stringify(run) });
 */
export async function request(context: Context, address: string, options: HttpOptions = {}): Promise<HttpResponse> {
  let url = webUrl(address);
  if (context.offline) {
    throw new SkillmoatError('offline', `${shown(url)} is needed, and the cache cannot stand in for it`, {
      hint: 'run the command without --offline',
    });
  }
  const { timeoutMs = 30_000 } = options;
  const deadline = Number.isFinite(timeoutMs) ? AbortSignal.timeout(timeoutMs) : undefined;
  const signal = AbortSignal.any([deadline, options.signal].filter((given) => given !== undefined));
  const explain = (error: unknown): unknown => {
    if (error instanceof SkillmoatError || options.signal?.aborted) return error;
    return deadline?.aborted ? timedOut(url, timeoutMs) : unreachable(url, error);
  };

  let { method = 'GET', body } = options;
  let headers = Object.fromEntries(Object.entries(options.headers ?? {}).map(([k, v]) => [k.toLowerCase(), v]));
  for (let hops = 0; ; hops++) {
    const answer = await exchange(context.env, url, {
      method,
      // Some hosts label an archive's own compression as the transfer's, and its digest is of the packed bytes.
      headers: { 'user-agent': 'skillmoat', ...(!isPacked(url) && { 'accept-encoding': 'gzip' }), ...headers },
      body: typeof body === 'object' && !(body instanceof Uint8Array) ? Readable.from(body) : body,
      signal,
    }).catch((error: unknown) => Promise.reject(explain(error)));
    const { location } = answer.headers;
    if (![301, 302, 303, 307, 308].includes(answer.statusCode!) || !location)
      return responseOf(url, answer, options, explain);
    answer.destroy();

    const next = redirectTarget(url, location, hops);
    if (answer.statusCode === 303) [method, body] = ['GET', undefined];
    const canResend = typeof body === 'string' || body instanceof Uint8Array;
    if (body !== undefined && !(canResend && next.origin === url.origin))
      throw badRedirect(url, `to ${shown(next)}, where the data will not be sent`);
    if (next.origin !== url.origin) headers = headers.accept ? { accept: headers.accept } : {};
    url = next;
  }
}

/** Like `request`, but a status outside 200 to 299 throws: `not_found`, `denied` (another 4xx) or `http_error`. */
export async function get(context: Context, address: string, options: HttpOptions = {}): Promise<HttpResponse> {
  const response = await request(context, address, options);
  if (response.ok) return response;
  response.discard();
  const { status, url } = response;
  const passing = status < 400 || status >= 500 || status === 408 || status === 429;
  const code = passing ? 'http_error' : status === 404 || status === 410 ? 'not_found' : 'denied';
  throw new SkillmoatError(code, `${shown(new URL(url))} answered with HTTP ${status}`);
}

function responseOf(
  url: URL,
  answer: IncomingMessage,
  { maxBytes = 10 * 1024 ** 2, limitHint }: HttpOptions,
  explain: (error: unknown) => unknown,
): HttpResponse {
  const tooLarge = () =>
    new SkillmoatError('too_large', `${shown(url)} is over the limit of ${formatBytes(maxBytes)}`, {
      kind: 'refused',
      hint: limitHint,
    });

  async function* chunks(): AsyncGenerator<Buffer> {
    try {
      if (Number(answer.headers['content-length']) > maxBytes) throw tooLarge();
      const zipped = answer.headers['content-encoding'] === 'gzip' && !isPacked(url);
      // A failure in either stream surfaces in the loop below.
      const stream = zipped ? pipeline(answer, (await import('node:zlib')).createGunzip(), () => {}) : answer;
      let size = 0;
      for await (const chunk of stream as AsyncIterable<Buffer>) {
        if ((size += chunk.length) > maxBytes) throw tooLarge();
        yield chunk;
      }
    } catch (error) {
      throw explain(error);
    } finally {
      answer.destroy();
    }
  }

  const bytes = async () => {
    const parts = [];
    for await (const chunk of chunks()) parts.push(chunk);
    return Buffer.concat(parts);
  };
  const json = async (): Promise<unknown> => {
    const text = new TextDecoder().decode(await bytes());
    try {
      return JSON.parse(text);
    } catch (cause) {
      throw new SkillmoatError('invalid_json', `${shown(url)} did not answer with JSON`, { cause });
    }
  };
  const { statusCode: status = 0, headers } = answer;
  const discard = () => void answer.destroy();
  return { url: url.href, status, ok: status >= 200 && status < 300, headers, body: chunks(), bytes, json, discard };
}

function redirectTarget(from: URL, location: string, hops: number): URL {
  if (hops >= mostRedirects) throw badRedirect(from, `more than ${mostRedirects} times`);
  const next = URL.parse(location, from.href);
  if (!next || (next.protocol !== 'https:' && next.protocol !== from.protocol))
    throw badRedirect(from, `to an address that is not HTTPS`);
  return next;
}

function webUrl(address: string): URL {
  const url = URL.parse(address);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new SkillmoatError('invalid_url', `"${address}" is not an http or https address`);
}

function isPacked(url: URL): boolean {
  return /\.t?gz$/i.test(url.pathname);
}

/** An address without its credentials and query, which may hold a signature. */
function shown(url: URL): string {
  return url.origin + url.pathname;
}

function badRedirect(from: URL, how: string): SkillmoatError {
  return new SkillmoatError('bad_redirect', `${shown(from)} redirects ${how}`);
}

function timedOut(url: URL, timeoutMs: number): SkillmoatError {
  return new SkillmoatError(
    'timed_out',
    `${shown(url)} did not finish answering in ${count(timeoutMs / 1000, 'second')}`,
  );
}

function unreachable(url: URL, cause: unknown): SkillmoatError {
  // A host with several addresses fails with one error for each.
  const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
  return new SkillmoatError('unreachable', `could not fetch ${shown(url)}: ${reason}`, {
    hint: 'check the address and your connection; behind a proxy, set HTTPS_PROXY',
    cause,
  });
}
