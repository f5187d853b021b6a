import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { getRequestListener } from '@hono/node-server';
import { hasCode, SkillmoatError, usageError } from '../../error.ts';
import { defaultPort } from '../../protocol/pages.ts';
import type { Log } from '../log.ts';
import type { Bindings, Fetch } from './bindings.ts';
import { acceptSockets, OnlySocketsUpgrade } from './sockets.ts';

const graceMs = 15_000;
/** Ends a connection whose client has stopped reading. It is more than a runner gets for an answer. */
const longestSilenceMs = 6 * 60_000;

export interface ListenOptions {
  /** By default only this machine can connect. */
  host?: string;
  /** 0 picks a free one. */
  port?: number;
  /** The address that people use, where a proxy is in front. */
  url?: string;
}

interface Listener {
  url: string;
  localUrl: string;
  /** Requests wait until this is called. */
  answerWith(fetch: Fetch): void;
  close: () => Promise<void>;
}

export async function listen(
  { host = '127.0.0.1', port = defaultPort, url }: ListenOptions,
  log: Log,
): Promise<Listener> {
  const publicUrl = url === undefined ? undefined : originOf(url);
  if (!Number.isInteger(port) || port < 0 || port > 65535) throw usageError('the port must be from 0 to 65535');

  let answerWith!: (fetch: Fetch) => void;
  const ready = new Promise<Fetch>((resolve) => (answerWith = resolve));
  const fetch: Fetch = async (request, bindings) => (await ready)(request, bindings);
  // Replacing the global Request and Response would reach into the program that embeds the server.
  const answer = getRequestListener((request, bindings) => fetch(request, bindings as Bindings), {
    overrideGlobalObjects: false,
  });
  // Longer than the idle time of common proxies, which would otherwise reuse a connection just as it closes.
  const server = createServer(
    { keepAliveTimeout: 65_000, IncomingMessage: OnlySocketsUpgrade },
    (incoming, outgoing) => void answer(incoming, outgoing),
  );
  server.timeout = longestSilenceMs;
  const sockets = acceptSockets(server, fetch, log);
  await bind(server, host, port);

  const bound = server.address() as AddressInfo;
  const everywhere = bound.address === '0.0.0.0' || bound.address === '::';
  const at = (name: string) => `http://${name.includes(':') ? `[${name}]` : name}:${bound.port}`;
  return {
    url: publicUrl ?? at(everywhere ? hostname().toLowerCase() : host),
    localUrl: at(everywhere ? '127.0.0.1' : bound.address),
    answerWith,
    async close() {
      const closed = once(server.close(), 'close');
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), graceMs);
      await Promise.all([sockets.close(), closed]);
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}

async function bind(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen({ host, port, backlog: 2048 }), 'listening');
  } catch (error) {
    if (!hasCode(error, 'EADDRINUSE')) throw error;
    throw new SkillmoatError('port_in_use', `port ${port} of ${host} is in use`, {
      hint: 'choose another with --port',
    });
  }
}

function originOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed && /^https?:$/.test(parsed.protocol) && parsed.href === `${parsed.origin}/`) return parsed.origin;
  throw usageError(
    `"${url}" is not the address of a site`,
    'give one with no path, such as https://skills.example.com',
  );
}
