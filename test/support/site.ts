import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/**
 * A web site on loopback, closed when the test ends. `pages` maps a path to text, bytes, a value to send as JSON, or a
 * handler of `(request, response)`, and may be changed while the site is up.
 */
export async function startSite(pages = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers });
    const page = pages[decodeURIComponent(new URL(request.url, 'http://site.invalid').pathname)];
    if (page === undefined) response.writeHead(404).end('no such page');
    else if (typeof page === 'function') page(request, response);
    else response.end(typeof page === 'string' || page instanceof Uint8Array ? page : JSON.stringify(page));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address()['port']}`, pages, requests, close };
}

export const redirect =
  (location, status = 302) =>
  (_request, response) =>
    response.writeHead(status, { location }).end();

export const failure = (status) => (_request, response) => response.writeHead(status).end();
