import { IncomingMessage, STATUS_CODES, type Server } from 'node:http';
import type { Duplex } from 'node:stream';
import type { WebSocket, WebSocketServer } from 'ws';
import type { Log } from '../log.ts';
import type { Fetch } from './bindings.ts';

/** Room for one skill of the largest size in base64. */
const largestMessage = 96 * 1024 ** 2;
const goingAway = 1001;

/** Some clients offer to upgrade every request to HTTP/2. Node would hand those to `acceptSockets` too, without their bodies. */
export class OnlySocketsUpgrade extends IncomingMessage {
  declare private wantsUpgrade: boolean;

  get upgrade(): boolean {
    return this.wantsUpgrade && this.method === 'GET' && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(wanted: boolean) {
    this.wantsUpgrade = wanted;
  }
}

/** Sends each upgrade through the same routes and access check as any request, and opens the socket if its handler accepts. */
export function acceptSockets(server: Server, fetch: Fetch, log: Log): { close(): Promise<void> } {
  let loading: Promise<WebSocketServer> | undefined;
  const load = () =>
    (loading ??= import('ws').then((ws) => new ws.WebSocketServer({ noServer: true, maxPayload: largestMessage })));

  async function answer(incoming: IncomingMessage, stream: Duplex, head: Buffer): Promise<void> {
    const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
    const request = new Request(`http://${incoming.headers.host}${incoming.url}`, { headers });
    const accepted: ((socket: WebSocket) => void)[] = [];
    const response = await fetch(request, { incoming, upgrade: (take) => accepted.push(take) });
    const [take] = accepted;
    if (!take) return refuse(stream, response);
    const sockets = await load();
    if (!server.listening) return void stream.destroy();
    sockets.handleUpgrade(incoming, stream, head, (socket) => {
      socket.on('error', (error) => log.warn('a socket failed', { error: error.message }));
      take(socket);
    });
  }

  server.on('upgrade', (incoming: IncomingMessage, stream: Duplex, head: Buffer) => {
    stream.on('error', () => stream.destroy());
    answer(incoming, stream, head).catch((error: unknown) => {
      log.warn('an upgrade failed', { error });
      stream.destroy();
    });
  });

  return {
    async close() {
      const sockets = await loading;
      if (!sockets) return;
      for (const socket of sockets.clients) socket.close(goingAway, 'the server is stopping');
      const deadline = setTimeout(() => sockets.clients.forEach((socket) => socket.terminate()), 2000);
      await new Promise((resolve) => sockets.close(resolve));
      clearTimeout(deadline);
    },
  };
}

async function refuse(stream: Duplex, response: Response): Promise<void> {
  const body = Buffer.from(await response.arrayBuffer());
  const headers = new Map([...response.headers, ['connection', 'close'], ['content-length', String(body.length)]]);
  const lines = [...headers].map(([name, value]) => `${name}: ${value}\r\n`);
  stream.write(`HTTP/1.1 ${response.status} ${STATUS_CODES[response.status]}\r\n${lines.join('')}\r\n`);
  stream.end(body, () => stream.destroy());
}
