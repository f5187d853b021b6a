import type { IncomingMessage } from 'node:http';
import type { LookupFunction } from 'node:net';
import { pipeline, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../error.ts';
import type { Environment } from '../settings/context.ts';
import { proxyAgent } from './proxy.ts';

interface Message {
  method: string;
  headers: Record<string, string>;
  body: string | Uint8Array | Readable | undefined;
  signal: AbortSignal;
  /** Resolves the host, unless a proxy does. */
  lookup?: LookupFunction;
}

/** The pause before each further try. */
const pausesMs = [100, 400];
const longestRetryAfterMs = 2000;
const passingStatuses = [408, 429, 502, 503, 504];
const passingErrors = ['ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'EAI_AGAIN'];

/**
 * One request and its answer, over Node's own client, which starts 80 ms sooner than `fetch`. A request that only
 * reads is tried again after a dropped connection or a busy server; one that may change something never is.
 */
export async function exchange(env: Environment, url: URL, message: Message): Promise<IncomingMessage> {
  for (const pauseMs of message.method === 'GET' ? pausesMs : []) {
    let askedMs = 0;
    try {
      const answer = await send(env, url, message);
      askedMs = Number(answer.headers['retry-after']) * 1000 || 0;
      if (!passingStatuses.includes(answer.statusCode!) || askedMs > longestRetryAfterMs) return answer;
      answer.destroy();
    } catch (error) {
      if (!hasCode(error, ...passingErrors)) throw error;
    }
    await sleep(Math.max(pauseMs, askedMs), undefined, { signal: message.signal });
  }
  return send(env, url, message);
}

async function send(env: Environment, url: URL, { body, ...options }: Message): Promise<IncomingMessage> {
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const agent = await proxyAgent(env, url.href);
  return new Promise((resolve, reject) => {
    // Whoever reads the body gets its errors. A discarded one must not end the process.
    const outgoing = request(url, { ...options, agent }, (answer) => resolve(answer.on('error', () => {})));
    // Otherwise a proxy's refusal to connect would pass for the host's own answer.
    outgoing.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) reject(new Error(`the proxy answered with HTTP ${statusCode}`));
    });
    outgoing.on('error', reject);
    if (body instanceof Readable) pipeline(body, outgoing, (error) => error && reject(error));
    else outgoing.end(body);
  });
}
