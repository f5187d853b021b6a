import type { WebSocket } from 'ws';
import { SkillmoatError } from '../../error.ts';
import { ApiError } from '../../protocol/errors.ts';
import { endOfLines, isBytes, isLines, type Route } from '../../protocol/route.ts';
import { isDiskFull } from '../database/database.ts';
import type { Log } from '../log.ts';
import type { Bindings } from './bindings.ts';

/** The refusals of the code below the server, which knows nothing of HTTP. */
const statuses: Record<string, number> = { too_large: 413, invalid_skill: 422, invalid_archive: 422, unsafe_path: 422 };

interface Outlet extends Bindings {
  headers: Headers;
  log: Log;
}

/** Sends what a handler returned, in the form that its route declares. */
export function answerWith({ response }: Route, answer: unknown, outlet: Outlet): Response {
  const { headers, upgrade } = outlet;
  if (response === 'socket') {
    if (!upgrade) throw new ApiError(426, 'upgrade_required', 'this route takes only a WebSocket');
    upgrade(answer as (socket: WebSocket) => void);
  }
  if (!response || response === 'socket') return new Response(null, { status: 204, headers });
  if (response === 'redirect') {
    headers.set('location', answer as string);
    return new Response(null, { status: 302, headers });
  }
  if (isLines(response)) {
    headers.set('content-type', 'application/x-ndjson');
    headers.set('x-accel-buffering', 'no');
    return new Response(streamOf(jsonLines(answer as AsyncIterable<unknown>), outlet), { headers });
  }
  if (!isBytes(response)) return Response.json(answer, { headers });
  headers.set('content-type', response.bytes);
  const isWhole = typeof answer === 'string' || answer instanceof Uint8Array;
  return new Response(isWhole ? answer : streamOf(answer as AsyncIterable<string | Uint8Array>, outlet), { headers });
}

/** An error that nobody meant goes to the log, and the caller gets only the id to find it by. */
export function answerWithError(error: unknown, requestId: string, log: Log): Response {
  const known = apiErrorOf(error);
  if (!known) log.error('a request failed', { requestId, error });
  const failure = isDiskFull(error) ? "the server's disk is full or takes no writes" : 'the server failed';
  const { status, code, message, hint, details } =
    known ?? new ApiError(500, 'internal', failure, { hint: `its log has more under ${requestId}` });
  const headers = new Headers(status === 401 ? { 'www-authenticate': 'Bearer' } : {});
  // The rest of a stalled request will not be read.
  if (status === 408) headers.set('connection', 'close');
  if (typeof details?.retryAfterSeconds === 'number') headers.set('retry-after', String(details.retryAfterSeconds));
  return Response.json({ error: { code, message, hint, details } }, { status, headers });
}

export function apiErrorOf(error: unknown): ApiError | undefined {
  if (error instanceof ApiError) return error;
  if (!(error instanceof SkillmoatError)) return undefined;
  const status = statuses[error.code];
  return status ? new ApiError(status, error.code, error.message, { hint: error.hint }) : undefined;
}

async function* jsonLines(values: AsyncIterable<unknown>): AsyncGenerator<string> {
  for await (const value of values) yield `${JSON.stringify(value)}\n`;
  yield `${endOfLines}\n`;
}

function streamOf(chunks: AsyncIterable<string | Uint8Array>, { incoming, log }: Outlet): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await iterator.next().catch((error: unknown) => {
        log.error('an answer failed midway', { error });
        // The status has gone out, so only a broken connection can tell the client.
        incoming.socket.destroy();
        return { done: true } as const;
      });
      if (next.done) controller.close();
      else controller.enqueue(typeof next.value === 'string' ? Buffer.from(next.value) : next.value);
    },
    async cancel() {
      await iterator.return?.();
    },
  });
}
