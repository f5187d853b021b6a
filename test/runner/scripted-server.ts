import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { commands } from '../../src/protocol/link/commands.ts';
import { runnerMessageSchema } from '../../src/protocol/link/messages.ts';
import { endOfLines } from '../../src/protocol/route.ts';
import { createBundle } from '../../src/skill/bundle.ts';
import { eventually } from '../run/workshop.ts';
import { skillText } from '../support/files.ts';
import { runnerMachine } from '../support/runner.ts';
import { skillArchive } from '../support/server.ts';

/**
 * The server's end of the link, which says only what a test tells it to: what a real server never would, or at a moment
 * that a real one cannot be held to. All that it hears must fit the schemas.
 */
export async function scriptedServer() {
  const heard = [];
  const state = { socket: undefined, pairings: 0, isRevoked: false, accountSkills: [], exportStatus: 200 };
  const http = createServer((request, response) => {
    const answer = (status, text) => response.writeHead(status, { 'content-type': 'application/json' }).end(text);
    if (request.url.endsWith('/wanted')) return answer(state.isRevoked ? 401 : 200, '{"wanted":true}');
    if (request.url.endsWith('/skills'))
      return answer(
        state.exportStatus,
        [...state.accountSkills.map((skill) => JSON.stringify(skill)), endOfLines, ''].join('\n'),
      );
    if (request.headers.authorization !== 'Bearer good-code' || state.pairings++ > 0) return answer(401, '{}');
    return answer(200, JSON.stringify({ id: 'one', name: 'box', token: 'runner-token' }));
  });
  const verifyClient = ({ req }) => !state.isRevoked && req.headers.authorization === 'Bearer runner-token';
  new WebSocketServer({ server: http, verifyClient }).on('connection', (socket) => {
    state.socket = socket;
    socket.on('message', (data) => heard.push(runnerMessageSchema.parse(JSON.parse(String(data)))));
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    state.socket?.terminate();
    http.close();
    http.closeAllConnections();
  });

  let count = 0;
  const send = (message) => state.socket.send(JSON.stringify(message));
  const all = (type, where = {}) =>
    heard.filter((each) => each.type === type && Object.keys(where).every((key) => each[key] === where[key]));
  const tell = (name, input) => (send({ type: 'command', id: String(++count), name, input }), String(count));
  const reply = async (name, input) => {
    const id = tell(name, input);
    await eventually(() => heard.some((each) => each.id === id)).toBe(true);
    return heard.find((each) => each.id === id);
  };

  return {
    url: `http://127.0.0.1:${http.address()['port']}`,
    state,
    send,
    all,
    /** Sends a command and does not wait. */
    tell,
    async ask(name, input) {
      const { result, error } = await reply(name, input);
      if (error) throw new Error(`${name} failed: ${JSON.stringify(error)}`);
      return commands[name].result.parse(result);
    },
    refusal: async (name, input) => (await reply(name, input)).error,
    async hello(number) {
      await eventually(() => all('hello').length).toBeGreaterThanOrEqual(number);
      return all('hello')[number - 1];
    },
    /** The newest event of a run, once that is final. */
    async ending(runId) {
      await eventually(() => all('run', { runId }).at(-1)?.result.phase).toBe('done');
      return all('run', { runId }).at(-1);
    },
  };
}

export async function accountSkill(name, body) {
  const text = skillText(name, { body });
  const { digest } = createBundle([{ path: 'SKILL.md', bytes: Buffer.from(text), executable: false }]);
  return { name, digest, archive: Buffer.from(await skillArchive(name, { 'SKILL.md': text })).toString('base64') };
}

/** A runner that is paired with a scripted server. */
export async function linkedRunner(options = {}) {
  const shop = await runnerMachine(options);
  const server = await scriptedServer();
  const runner = await shop.startRunner('--url', server.url, '--code', 'good-code');
  await server.hello(1);
  const preview = (skill = 'pdf') => server.ask('inspect', { source: 'acme/skills', skill });
  return {
    ...shop,
    ...server,
    server,
    runner,
    runs: shop.state,
    place: { path: shop.project.path, base: 'main' },
    preview,
    install: async (target, skill?) => server.ask('install', { previewId: (await preview(skill)).id, ...target }),
  };
}
