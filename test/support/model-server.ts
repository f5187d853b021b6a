import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/**
 * A scripted model on loopback that speaks both agents' APIs. Each request that offers tools takes the next step:
 *
 * - `{ text }` ends the turn;
 * - `{ tool, input, text? }` calls a tool (text input is a free-form Codex tool, and `namespace` is passed on);
 * - `{ status, message? }` fails with that HTTP status;
 * - a function gets the request's body and returns one of those, or a promise of one.
 *
 * Any other request is answered "done".
 */
export async function startModelServer(steps) {
  const script = [...steps];
  const requests = [];
  const server = createServer(async (request, response) => {
    const reply = (status, value) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    const refuse = (status, message) =>
      reply(status, { type: 'error', error: { type: 'invalid_request_error', message } });
    const body = JSON.parse((await text(request).catch(() => '')) || '{}');
    const path = request.url.split('?')[0];
    if (path === '/v1/messages/count_tokens') return reply(200, { input_tokens: usage.input_tokens });
    const eventsFor = { '/v1/messages': claudeEvents, '/v1/responses': codexEvents }[path];
    if (!eventsFor) return refuse(404, 'not scripted');

    const number = requests.push(body);
    const offersTools = body.tools?.length || body.input?.some?.((item) => item.tools?.length);
    const next = (offersTools && script.shift()) || { text: 'done' };
    const step = typeof next === 'function' ? await next(body) : next;
    if (step.status) return refuse(step.status, step.message ?? 'scripted error');
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    return response.end(
      eventsFor(step, number, body.model)
        .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
        .join(''),
    );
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

const usage = { input_tokens: 100, output_tokens: 20 };

function claudeEvents(step, number, model) {
  const blocks = [
    step.text && [
      { type: 'text', text: '' },
      { type: 'text_delta', text: step.text },
    ],
    step.tool && [
      { type: 'tool_use', id: `toolu_${number}`, name: step.tool, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(step.input ?? {}) },
    ],
  ].filter(Boolean);
  return [
    {
      type: 'message_start',
      message: {
        id: `msg_${number}`,
        type: 'message',
        role: 'assistant',
        model,
        content: [],
        usage: { ...usage, output_tokens: 0 },
      },
    },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: step.tool ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ];
}

function codexEvents(step, number) {
  const call = { call_id: `call_${number}`, name: step.tool, namespace: step.namespace };
  const items = [
    step.text && {
      type: 'message',
      id: `msg_${number}`,
      role: 'assistant',
      content: [{ type: 'output_text', text: step.text }],
    },
    step.tool &&
      (typeof step.input === 'string'
        ? { type: 'custom_tool_call', ...call, input: step.input }
        : { type: 'function_call', ...call, arguments: JSON.stringify(step.input ?? {}) }),
  ].filter(Boolean);
  const id = `resp_${number}`;
  return [
    { type: 'response.created', response: { id } },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    {
      type: 'response.completed',
      response: { id, usage: { ...usage, total_tokens: usage.input_tokens + usage.output_tokens } },
    },
  ];
}
