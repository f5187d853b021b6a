import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const roundTripMs = 40;
/** TCP and TLS 1.3 take a round trip each before the first request. */
const connectingMs = 2 * roundTripMs;
const bytesPerMs = 100e6 / 8 / 1000;

/** One direction of the link, which all connections share. */
class Wire {
  bytes = 0;
  #idleFrom = 0;

  /** Passes on what one socket says to another, no sooner than the link would, and never before `openAt`. */
  carry(from: Socket, to: Socket, openAt = 0) {
    let delivered: Promise<unknown> = Promise.resolve();
    const send = (size: number, deliver: () => void) => {
      this.bytes += size;
      this.#idleFrom = Math.max(this.#idleFrom, performance.now()) + size / bytesPerMs;
      const arrival = Math.max(this.#idleFrom, openAt) + roundTripMs / 2;
      delivered = delivered.then(async () => {
        if (arrival - performance.now() > 1) await sleep(arrival - performance.now());
        deliver();
      });
    };
    from.setNoDelay();
    from.on('data', (chunk) => send(chunk.length, () => to.write(chunk)));
    from.on('end', () => send(0, () => to.end()));
    from.on('error', () => to.destroy());
  }
}

/** Serves a folder's bare repositories on loopback, as a git host 40 ms and 100 Mbit/s away would. */
export async function startDistantHost(folder: string) {
  const [up, down] = [new Wire(), new Wire()];
  const counts = { connections: 0, requests: 0 };
  const origin = createHttpServer((request, response) => {
    counts.requests++;
    answerWithGit(folder, request, response);
  });
  const edge = createServer({ allowHalfOpen: true }, (client) => {
    counts.connections++;
    const server = connect({ host: '127.0.0.1', port: portOf(origin), allowHalfOpen: true });
    up.carry(client, server, performance.now() + connectingMs);
    down.carry(server, client);
  });
  await Promise.all([origin, edge].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  return {
    url: `http://127.0.0.1:${portOf(edge)}`,
    /** The traffic since it was last asked for. */
    traffic() {
      const seen = { ...counts, kilobytes: Math.round(down.bytes / 1000) };
      counts.connections = counts.requests = down.bytes = 0;
      return seen;
    },
    stop() {
      edge.close();
      origin.close().closeAllConnections();
    },
  };
}

const portOf = (server) => (server.address() as AddressInfo).port;

function answerWithGit(folder: string, request, response) {
  const [path, query = ''] = request.url.split('?');
  const asGitHubDoes = ['-c', 'uploadpack.allowFilter=true', '-c', 'uploadpack.allowAnySHA1InWant=true'];
  const backend = spawn('git', [...asGitHubDoes, 'http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'] ?? '',
      REQUEST_METHOD: request.method,
      PATH_INFO: path,
      QUERY_STRING: query,
      CONTENT_TYPE: request.headers['content-type'] ?? '',
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'] ?? '',
    },
  });
  request.pipe(backend.stdin).on('error', () => {});
  let start = Buffer.alloc(0);
  backend.stdout.on('end', () => response.end());
  backend.stdout.on('data', function readHeaders(chunk) {
    start = Buffer.concat([start, chunk]);
    const blankLine = start.indexOf('\r\n\r\n');
    if (blankLine === -1) return;
    const header = (name) => new RegExp(`^${name}: (.*)`, 'm').exec(start.toString('latin1', 0, blankLine))?.[1];
    response.writeHead(parseInt(header('Status') ?? '200'), { 'content-type': header('Content-Type') ?? 'text/plain' });
    response.write(start.subarray(blankLine + 4));
    backend.stdout.off('data', readHeaders).on('data', (more) => response.write(more));
  });
}
