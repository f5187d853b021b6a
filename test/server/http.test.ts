import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { packagePath } from '../../src/package.ts';
import { listen } from '../../src/server/http/listen.ts';
import { createLog } from '../../src/server/log.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/server.ts';
import { stopsAfter } from './engines.ts';

test('a WebSocket opens only if its handler accepts, and is told when the server stops', async () => {
  const listener = await listen({ port: 0 }, createLog());
  onTestFinished(listener.close);
  listener.answerWith(({ headers }, { upgrade }) => {
    if (!headers.has('authorization')) return Response.json({}, { status: 401 });
    upgrade!((socket) => socket.on('message', (message) => socket.send(message)));
    return new Response(null, { status: 204 });
  });
  await expect(once(new WebSocket(listener.url), 'open')).rejects.toThrow('401');

  const socket = new WebSocket(listener.url, { headers: { authorization: 'Bearer any' } });
  await once(socket, 'open');
  socket.send('hello');
  expect(String(await once(socket, 'message').then(([message]) => message))).toBe('hello');
  const [[code]] = await Promise.all([once(socket, 'close'), listener.close()]);
  expect(code).toBe(1001);
});

test('every page is index.html under a strict policy, and nothing outside dist/web is served', async () => {
  const { url } = await stopsAfter(serve(scratch()));
  const index = readFileSync(packagePath('dist/web/index.html'), 'utf8');
  for (const path of ['/', '/skills/pdf', '/device?code=A', '/..%2fskillmoat.cjs']) {
    const response = await fetch(url + path);
    expect(await response.text(), path).toBe(index);
    expect(response.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self'; /);
  }
  const script = await fetch(url + /\/assets\/[\w.-]+\.js/.exec(index)![0]);
  expect(script.headers.get('content-type')).toContain('javascript');
  expect(script.headers.get('cache-control')).toContain('immutable');
  expect(script.headers.get('content-encoding')).toBe('gzip');
  expect(script.headers.get('vary')).toMatch(/accept-encoding/i);
  const plain = await fetch(script.url, { headers: { 'accept-encoding': 'identity' } });
  expect(plain.headers.get('content-encoding')).toBeNull();
  expect(await plain.text()).toBe(await script.text());
  for (const path of ['/assets/missing.js', '/api/v2/me', '/.well-known/skills/index.json'])
    expect((await fetch(url + path)).status, path).toBe(404);
});
