import { once } from 'node:events';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { get, request } from '../../src/net/http.ts';
import { createContext } from '../../src/settings/context.ts';
import { failure, redirect, startSite } from '../support/site.ts';

const zipped = (content) => (_request, response) =>
  response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(content));
const echo = async (incoming, response) => response.end(`${incoming.method} ${await text(incoming)}`);

describe.each([
  ['without a proxy', {}],
  ['past a proxy that NO_PROXY rules out', { HTTP_PROXY: '127.0.0.1:9', NO_PROXY: '127.0.0.1' }],
])('%s', (_title, env) => {
  const context = createContext({ env });
  const read = async (url, options = {}) => String(await (await get(context, url, options)).bytes());

  test('credentials follow a redirect within an origin, and never to another', async () => {
    const other = await startSite({ '/end': 'arrived' });
    const site = await startSite({ '/a': redirect('/b'), '/b': redirect(`${other.url}/end`) });
    const headers = { Authorization: 'Bearer made-up', 'X-Key': 'made-up', Accept: 'text/plain' };
    expect(await read(`${site.url}/a`, { headers })).toBe('arrived');
    expect(site.requests[1].headers.authorization).toBe('Bearer made-up');
    expect(JSON.stringify(other.requests)).not.toContain('made-up');
    expect(other.requests[0].headers.accept).toBe('text/plain');
  });

  test('a redirect is refused if it loops, leaves the web or would carry a body elsewhere', async () => {
    const other = await startSite();
    const site = await startSite({
      '/loop': redirect('/loop'),
      '/file': redirect('file:///nothing'),
      '/post': redirect(other.url, 307),
    });
    await expect(read(`${site.url}/loop`)).rejects.toThrow('more than 10 times');
    await expect(read(`${site.url}/file`)).rejects.toThrow('not HTTPS');
    await expect(read(`${site.url}/post`, { method: 'POST', body: 'x' })).rejects.toThrow('will not be sent');
    expect(other.requests).toEqual([]);
  });

  test('the size limit holds for a stream with no end and for what gzip unpacks to', async () => {
    const site = await startSite({
      '/open': (_request, response) => response.write('x'.repeat(5000)),
      '/zipped': zipped('x'.repeat(5000)),
    });
    for (const path of ['/open', '/zipped'])
      await expect(read(site.url + path, { maxBytes: 1024 })).rejects.toThrow('over the limit of 1 KB');
    expect(await read(`${site.url}/zipped`)).toHaveLength(5000);
  });

  test('a silent server and a stalled body both time out', async () => {
    const site = await startSite({ '/silent': () => {}, '/stalled': (_request, response) => response.write('x') });
    for (const path of ['/silent', '/stalled'])
      await expect(read(site.url + path, { timeoutMs: 200 })).rejects.toMatchObject({ code: 'timed_out' });
  });

  test('other methods send text and streams', async () => {
    const site = await startSite({ '/': echo });
    const stream = (async function* () {
      yield Buffer.from('in ');
      yield Buffer.from('parts');
    })();
    expect(await read(site.url, { method: 'POST', body: 'whole' })).toBe('POST whole');
    expect(await read(site.url, { method: 'PUT', body: stream })).toBe('PUT in parts');
  });

  test('each kind of failure has its code, and no message shows the query', async () => {
    const site = await startSite({ '/broken': failure(500) });
    await expect(read(`${site.url}/none?key=private`)).rejects.toMatchObject({
      code: 'not_found',
      message: `${site.url}/none answered with HTTP 404`,
    });
    await expect(read(`${site.url}/broken`)).rejects.toMatchObject({ code: 'http_error' });
    await expect((await request(context, `${site.url}/none`)).json()).rejects.toMatchObject({ code: 'invalid_json' });
    site.close();
    await expect(read(site.url)).rejects.toMatchObject({ code: 'unreachable' });
  });
});

test('a request goes through the proxy that the environment names', async () => {
  const [site, proxy] = [await startSite({ '/page': 'direct' }), await startSite({ '/page': 'proxied' })];
  const answer = await get(createContext({ env: { http_proxy: proxy.url } }), `${site.url}/page`);
  expect(String(await answer.bytes())).toBe('proxied');
  expect(proxy.requests[0].url).toBe(`${site.url}/page`);
});

test('an HTTPS request asks the proxy for a tunnel, and shows it no credentials', async () => {
  let heard = '';
  const proxy = createServer((socket) =>
    socket.once('data', (bytes) => {
      heard = String(bytes);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    }),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const context = createContext({ env: { HTTPS_PROXY: `http://127.0.0.1:${proxy.address()['port']}` } });
  const asking = get(context, 'https://127.0.0.1:9/page', { headers: { authorization: 'Bearer made-up' } });
  await expect(asking).rejects.toMatchObject({ code: 'unreachable' });
  expect(heard).toMatch(/^CONNECT 127\.0\.0\.1:9 /);
  expect(heard).not.toContain('made-up');
});

test('offline, nothing is sent', async () => {
  const site = await startSite({ '/': 'here' });
  await expect(get(createContext({ env: {}, offline: true }), site.url)).rejects.toMatchObject({ code: 'offline' });
  expect(site.requests).toEqual([]);
});

test('a read is tried again after a dropped connection or a busy server, and a change never is', async () => {
  const answers = [(response) => response.destroy(), (response) => response.writeHead(503).end()];
  const site = await startSite({
    '/shaky': (_request, response) => (answers.shift() ?? ((last) => last.end('here')))(response),
    '/busy': failure(503),
  });
  const context = createContext({ env: {} });
  expect(String(await (await get(context, `${site.url}/shaky`)).bytes())).toBe('here');
  for (const method of ['GET', 'POST'])
    await expect(get(context, `${site.url}/busy`, { method })).rejects.toMatchObject({ code: 'http_error' });
  expect(site.requests.slice(3).map(({ method }) => method)).toEqual(['GET', 'GET', 'GET', 'POST']);
});
