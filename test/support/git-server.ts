import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { Machine } from './machine.ts';

/**
 * Serves a machine's `github` repositories through `git http-backend` on loopback, to clients and as their proxy.
 * Its `behaviour` may be changed while it is up: `login` is USER:PASSWORD, and `packs` are `whole`, `cut` or `stalled`.
 * With `shortListings`, a list of refs ends early, as behind a proxy that hides a dropped connection.
 */
export async function startGitServer(machine: Machine, { login = '', packs = 'whole', oldProtocol = false } = {}) {
  const behaviour = { login, packs, oldProtocol, shortListings: false };
  const stalled = new Set();
  const server = createServer(async (request, response) => {
    const { headers, method } = request;
    const input = await buffer(request);
    if (behaviour.login && headers.authorization !== `Basic ${btoa(behaviour.login)}`)
      return void response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    const { pathname, search } = new URL(request.url, 'http://git.invalid');
    const env = {
      PATH: machine.env.PATH,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_PROJECT_ROOT: `${machine.root}/github`,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: behaviour.oldProtocol ? '' : String(headers['git-protocol'] ?? ''),
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers['content-type'],
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
    };
    const { stdout } = spawnSync('git', ['-c', 'uploadpack.allowFilter=true', 'http-backend'], { env, input });
    const end = stdout.indexOf('\r\n\r\n');
    const [head, body] = [stdout.toString('latin1', 0, end), stdout.subarray(end + 4)];
    traffic.answers.push(body);
    response.writeHead(Number(/^Status: (\d+)/m.exec(head)?.[1] ?? 200), {
      'content-type': /^Content-Type: (.*)/m.exec(head)?.[1] ?? 'text/plain',
    });
    if (behaviour.shortListings && input.includes('ls-refs')) return void response.end();
    if (behaviour.packs === 'whole' || !body.includes('PACK')) return void response.end(body);
    response.write(body.subarray(0, -60), () => behaviour.packs === 'cut' && response.destroy());
    stalled.add(response.on('close', () => stalled.delete(response)));
  });
  const traffic = { connections: 0, answers: [] };
  server.on('connection', () => traffic.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address()['port']}`, behaviour, stalled, traffic };
}
