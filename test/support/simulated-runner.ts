import { once } from 'node:events';
import WebSocket from 'ws';
import { createClient } from '../../src/protocol/client.ts';
import { linkVersion } from '../../src/protocol/link/messages.ts';
import { isFinal, noResult, type RunLogEntry, type RunResult } from '../../src/protocol/run.ts';

interface SimulatedRun {
  input: Record<string, unknown>;
  result: RunResult;
  log: RunLogEntry[];
  acked: boolean;
}

/** What a handler throws to answer with an error. */
export const runnerError = (code, kind = 'failed') =>
  Object.assign(new Error(`the runner says ${code}`), { code, kind });

/**
 * Speaks a runner's side of the link and starts no agent. `runs` is its disk, which outlasts connections.
 * Replace a function of `handlers` to change how it answers a command.
 */
export class SimulatedRunner {
  readonly runs = new Map<string, SimulatedRun>();
  /** Every command that it was sent. */
  readonly heard: { name: string; input: Record<string, unknown> }[] = [];
  readonly streams = new Map<string, string>();
  hello = {};
  installed: object[] = [];
  /** Called once for each run that it starts. */
  onStart = (_runId: string) => {};
  socket!: WebSocket;
  /** The code with which the last connection closed. */
  closed!: Promise<number>;

  handlers: Record<string, (input) => unknown> = {
    checkProject: ({ path, base = 'main' }) => ({ path, base, github: 'acme/shop' }),
    inventory: () => ({ commit: 'c'.repeat(40), skills: this.installed }),
    startRun: (input) => this.start(input),
    cancelRun: ({ runId }) => {
      if (!isFinal(this.#run(runId).result.status)) this.finish(runId, { status: 'cancelled' });
      return this.#run(runId).result;
    },
    followRun: ({ streamId, runId, offset = 0 }) => {
      const { log, result } = this.#run(runId);
      for (let at = offset; at < log.length; at += 50)
        this.send({ type: 'log', streamId, entries: log.slice(at, at + 50) });
      if (isFinal(result.status)) this.send({ type: 'end', streamId });
      else this.streams.set(streamId, runId);
      return {};
    },
    closeStream: ({ streamId }) => (this.streams.delete(streamId), {}),
  };

  readonly id: string;
  readonly token: string;
  url: string;

  constructor({ url, id, token }) {
    [this.url, this.id, this.token] = [url, id, token];
  }

  static async pair(url, admin, name = 'simulated') {
    const { code } = await admin.createPairingCode();
    return new SimulatedRunner({ url, ...(await createClient({ url, token: code }).pairRunner({ body: { name } })) });
  }

  /** Resolves once it has said hello. */
  async connect(url = this.url) {
    const headers = { authorization: `Bearer ${this.token}` };
    const socket = new WebSocket(`${(this.url = url)}/api/v1/runners/connect`, { headers });
    this.closed = new Promise((resolve) => socket.once('close', resolve));
    socket.on('message', (data) => void this.#receive(socket, JSON.parse((data as Buffer).toString())));
    await once(socket, 'open');
    this.socket = socket.on('error', () => {});
    this.streams.clear();
    const runs = [...this.runs].flatMap(([id, { acked }]) => (acked ? [] : [id]));
    this.send(this.greeting(runs));
    for (const runId of runs) this.report(runId);
  }

  greeting(runs: string[]) {
    return {
      type: 'hello',
      linkVersion,
      version: '0.0.0',
      profiles: ['claude-code', 'codex'].map((name) => ({ name, runtime: name, model: null })),
      defaultProfile: 'claude-code',
      maxPermissionMode: 'bypassPermissions',
      folders: ['/srv'],
      sourceHosts: ['github.com'],
      runs,
      ...this.hello,
    };
  }

  disconnect() {
    this.socket?.terminate();
    return this.closed;
  }

  send(message) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  /** The inputs of the commands of one name. */
  asked(name) {
    return this.heard.filter((command) => command.name === name).map(({ input }) => input);
  }

  start(input) {
    if (!this.runs.has(input.runId)) {
      const result: RunResult = {
        ...noResult,
        status: 'running',
        phase: 'working',
        startedAt: new Date().toISOString(),
      };
      this.runs.set(input.runId, { input, result, log: [], acked: false });
      this.onStart(input.runId);
    }
    return this.#run(input.runId).result;
  }

  /** Adds a line to a run's log. An entry's offset is its number. */
  write(runId, text) {
    const { log } = this.#run(runId);
    log.push({ at: new Date().toISOString(), type: 'text', text, offset: log.length + 1 });
    for (const streamId of this.#streamsOf(runId)) this.send({ type: 'log', streamId, entries: log.slice(-1) });
  }

  finish(runId, { costUsd = null, ...result }: Partial<RunResult> & { costUsd?: number | null } = {}) {
    const run = this.#run(runId);
    const usage = { inputTokens: 100, cachedInputTokens: 0, outputTokens: 10, costUsd };
    const ending = { status: 'succeeded', phase: 'done', finishedAt: new Date().toISOString(), usage } as const;
    Object.assign(run, { result: { ...run.result, ...ending, ...result }, acked: false });
    this.report(runId);
    for (const streamId of this.#streamsOf(runId)) {
      this.streams.delete(streamId);
      this.send({ type: 'end', streamId });
    }
  }

  report(runId) {
    const { result } = this.#run(runId);
    this.send({ type: 'run', runId, result, receipt: isFinal(result.status) ? 'receipt' : undefined });
  }

  #run(runId) {
    const run = this.runs.get(runId);
    if (!run) throw runnerError('run_not_found');
    return run;
  }

  #streamsOf(runId) {
    return [...this.streams].flatMap(([streamId, followed]) => (followed === runId ? [streamId] : []));
  }

  async #receive(socket, { type, id, name, input, runId }) {
    if (type === 'ack') return Object.assign(this.runs.get(runId) ?? {}, { acked: true });
    this.heard.push({ name, input });
    try {
      socket.send(JSON.stringify({ type: 'result', id, result: await this.handlers[name](input) }));
    } catch (error) {
      const { code = 'internal', kind = 'failed', message } = error as Record<string, string | undefined>;
      socket.send(JSON.stringify({ type: 'error', id, error: { code, kind, message } }));
    }
  }
}
