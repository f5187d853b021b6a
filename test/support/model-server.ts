import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { offersTools, protocols, usage } from './model-protocols.ts';

/**
 * A scripted model on loopback that speaks every agent's API. Each request that offers tools takes the next step:
 *
 * - `{ text }` ends the turn;
 * - `{ tool, input, text? }` calls a tool (text input is a free-form OpenAI tool, and `namespace` is passed on);
 * - `{ status, message? }` fails with that HTTP status;
 * - a function gets the request's body and returns one of those, or a promise of one.
 *
 * Any other request takes the step `withoutTools`.
 */
export async function startModelServer(steps, withoutTools = null) {
  const script = [...steps];
  const requests = [];
  const server = createServer(async (request, response) => {
    const reply = (status, value) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    const refuse = (status, message) =>
      reply(status, { type: 'error', error: { type: 'invalid_request_error', code: status, message } });
    const body = JSON.parse((await text(request).catch(() => '')) || '{}');
    const path = request.url.split('?')[0];
    if (path === '/v1/messages/count_tokens') return reply(200, { input_tokens: usage.input_tokens });
    if (path.endsWith(':countTokens')) return reply(200, { totalTokens: usage.input_tokens });
    const answerTo = Object.entries(protocols).find(([ending]) => path.endsWith(ending))?.[1];
    if (!answerTo) return refuse(404, 'not scripted');

    const number = requests.push(body);
    const next = (offersTools(body) ? script.shift() : withoutTools) || { text: 'done' };
    const step = typeof next === 'function' ? await next(body) : next;
    if (step.status) return refuse(step.status, step.message ?? 'scripted error');
    const answer = answerTo(step, number, body);
    if (typeof answer !== 'string') return reply(200, answer);
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address()['port']}`,
    requests,
    /** Everything that the model was sent, as one string to search. */
    seen: () => JSON.stringify(requests),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
