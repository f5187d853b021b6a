import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { listen } from '../../src/server/http/listen.ts';
import { createLog } from '../../src/server/log.ts';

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
