import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { messageOf, SkillmoatError } from '../../error.ts';
import { proxyAgent } from '../../net/proxy.ts';
import { closeCodes, type RunnerMessage } from '../../protocol/link/messages.ts';
import { linkRoutes } from '../../protocol/link/routes.ts';
import { isLoopback } from '../../settings/team-credentials.ts';
import type { LocalRunner } from '../runner.ts';

/** One connection to the server. */
export interface ServerLink {
  /** Resolves once the message is written or the connection is gone, so that a stream can keep the socket's pace. */
  send: (message: RunnerMessage) => Promise<void>;
  closed: AbortSignal;
}

export interface DialOptions {
  signal?: AbortSignal;
  /** Called when the runner comes online, and when it goes offline or has a new reason to be. */
  onStatus?: (status: { status: 'online' | 'offline'; reason?: string }) => void;
}

/** Begins a conversation, and returns what hears the server's messages. */
type Opener = (link: ServerLink) => (text: string) => void;

const pingEveryMs = 15_000;
const largestMessage = 8 * 1024 ** 2;
const pauseMs = { first: 100, longest: 5000, replaced: 30_000 };

/** Dials the server, and again whenever the connection ends, until the signal aborts or the server is done with it. */
export async function stayConnected(runner: LocalRunner, open: Opener, options: DialOptions): Promise<void> {
  const { server } = runner;
  const { signal, onStatus } = options;
  let pause = pauseMs.first;
  let lastReason: string | undefined;
  while (!signal?.aborted) {
    const began = Date.now();
    const { code, reason } = await converse(runner, signal, (link) => {
      const hear = open(link);
      lastReason = undefined;
      onStatus?.({ status: 'online' });
      return hear;
    });
    if (signal?.aborted) return;
    if (code === closeCodes.revoked)
      throw new SkillmoatError('runner_revoked', `${server.url} no longer accepts this runner`, {
        hint: 'get a new code, and run `skillmoat runner --code CODE`',
      });
    if (code === closeCodes.wrongVersion)
      throw new SkillmoatError('wrong_version', `${server.url} speaks another version of the runner's protocol`, {
        hint: 'install the same version of Skillmoat on both',
      });
    if (reason !== lastReason) onStatus?.({ status: 'offline', reason });
    lastReason = reason;

    pause = Date.now() - began > pingEveryMs ? pauseMs.first : Math.min(pause * 1.5, pauseMs.longest);
    // At random, so that a server that restarts is not met by all its runners at once.
    const wait = (code === closeCodes.replaced ? pauseMs.replaced : pause) * (0.5 + Math.random() / 2);
    await Promise.allSettled([sleep(wait, undefined, { signal })]);
  }
}

async function converse(
  { context, server: { url, token } }: LocalRunner,
  signal: AbortSignal | undefined,
  open: Opener,
) {
  const agent = isLoopback(url) ? undefined : await proxyAgent(context.env, url, true);
  if (signal?.aborted) return { code: undefined, reason: 'stopped' };
  const socket = new WebSocket(url.replace(/^http/, 'ws') + linkRoutes.connectRunner.path, {
    headers: { authorization: `Bearer ${token}` },
    agent,
    handshakeTimeout: 10_000,
    maxPayload: largestMessage,
    perMessageDeflate: false,
  });
  const over = new AbortController();
  const ending: { code?: number; reason?: string } = {};
  const drop = (reason: string) => {
    ending.reason ??= reason;
    socket.terminate();
  };
  signal?.addEventListener('abort', () => drop('stopped'), { signal: over.signal });
  socket.on('error', (error) => (ending.reason ??= error.message || 'the server cannot be reached'));
  socket.on('unexpected-response', (_request, { statusCode }) => {
    if (statusCode === 401) ending.code = closeCodes.revoked;
    drop(`the server answered ${statusCode}`);
  });

  socket.on('open', () => {
    let heard = true;
    const timer = setInterval(() => {
      if (!heard) return drop('the server fell silent');
      heard = false;
      socket.ping();
    }, pingEveryMs);
    socket.on('close', () => clearInterval(timer));
    for (const event of ['ping', 'pong', 'message']) socket.on(event, () => (heard = true));
    const send: ServerLink['send'] = (message) =>
      new Promise((sent) => socket.send(JSON.stringify(message), () => sent()));
    try {
      const hear = open({ send, closed: over.signal });
      socket.on('message', (data: Buffer) => hear(data.toString()));
    } catch (error) {
      drop(messageOf(error));
    }
  });

  return new Promise<Required<typeof ending>>((resolve) => {
    socket.on('close', (code, reason) => {
      over.abort();
      resolve({ code, reason: reason.toString() || 'the connection was lost', ...ending });
    });
  });
}
