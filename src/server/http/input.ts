import type { IncomingMessage } from 'node:http';
import type * as z from 'zod/mini';
import { hasCode } from '../../error.ts';
import { ApiError } from '../../protocol/errors.ts';
import { isBytes, type Route } from '../../protocol/route.ts';
import { listProblems, readShape, type ShapeProblem } from '../../text/shape-problems.ts';
import { formatBytes } from '../../text/wording.ts';
import { within } from '../clock.ts';

const largestJson = 1024 ** 2;
const longestSilenceSeconds = 30;

interface RawInput {
  params: Record<string, string>;
  query: Record<string, string>;
  incoming: IncomingMessage;
}

/** A request's parameters, query and body as the route's schemas read them. */
export async function readInput(route: Route, { params, query, incoming }: RawInput) {
  for (const value of [...Object.values(params), ...Object.values(query)]) refuseNul(value);
  return {
    params: route.params ? checked(route.params, params) : params,
    query: route.query && checked(route.query, query),
    body: route.body && (isBytes(route.body) ? chunksOf(incoming) : checked(route.body, await readJson(incoming))),
  };
}

/** All of a body. Throws `too_large` as soon as it passes the limit. */
export async function readBody(body: AsyncIterable<Uint8Array>, most: number): Promise<Buffer> {
  const chunks = [];
  for await (const chunk of limited(body, most)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export async function* limited(body: AsyncIterable<Uint8Array>, most: number): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of body) {
    if ((size += chunk.length) > most)
      throw new ApiError(413, 'too_large', `the request is over the limit of ${formatBytes(most)}`);
    yield chunk;
  }
}

/** Leaving early keeps the connection, so that the refusal can still be sent. */
async function* chunksOf(incoming: IncomingMessage): AsyncGenerator<Uint8Array> {
  const chunks = incoming.iterator({ destroyOnReturn: false }) as AsyncIterator<Buffer>;
  const stalled = () =>
    Promise.reject(new ApiError(408, 'stalled', `nothing of the request came for ${longestSilenceSeconds} seconds`));
  try {
    for (;;) {
      const next = await within(longestSilenceSeconds * 1000, chunks.next(), stalled);
      if (next.done) return;
      yield next.value;
    }
  } catch (error) {
    throw hasCode(error, 'ECONNRESET', 'ERR_STREAM_PREMATURE_CLOSE') ? invalid('the request was cut off') : error;
  } finally {
    void chunks.return?.().catch(() => {});
  }
}

async function readJson(incoming: IncomingMessage): Promise<unknown> {
  const text = new TextDecoder().decode(await readBody(chunksOf(incoming), largestJson));
  try {
    return JSON.parse(text || '{}', (_key, value: unknown) => refuseNul(value));
  } catch (error) {
    if (error instanceof RangeError) throw invalid('the body is nested too deeply');
    throw error instanceof SyntaxError ? invalid('the body is not valid JSON') : error;
  }
}

/** PostgreSQL cannot hold the character. */
function refuseNul(value: unknown): unknown {
  if (typeof value === 'string' && value.includes('\0')) throw invalid('text may not hold a NUL character');
  return value;
}

function checked(schema: z.core.$ZodType, value: unknown): unknown {
  const result = readShape(schema, value);
  if (result.problems) throw misshapen(400, 'invalid_request', result.problems);
  return result.data;
}

const mostProblems = 100;

/** The details let a page put its own labels to the problems. */
export function misshapen(status: number, code: string, problems: ShapeProblem[]): ApiError {
  return new ApiError(status, code, listProblems(problems), { details: { problems: problems.slice(0, mostProblems) } });
}

function invalid(message: string): ApiError {
  return new ApiError(400, 'invalid_request', message);
}
