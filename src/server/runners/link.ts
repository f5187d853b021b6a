import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import { closeCodes, linkVersion, runnerMessageSchema } from '../../protocol/link/messages.ts';
import type { Hello, RunnerMessage, ServerMessage } from '../../protocol/link/messages.ts';
import { isRecord, parseJson } from '../../text/record.ts';
import { now } from '../clock.ts';
import type { Services } from '../feature.ts';
import { refreshRunnerProjects } from '../project-skills/inventory.ts';
import { createDispatcher } from '../runs/dispatch.ts';
import { failLostRuns } from '../runs/lost-runs.ts';
import { recordResult } from '../runs/results.ts';
import type { CommandMessage } from './relay.ts';
import { factsOf, type Connection } from './runners.ts';

const silenceMs = 45_000;
/** Reading stops while so many results wait for the database. */
const mostWaiting = 64;
const [protocolError, serverError] = [1002, 1011];

/** A runner as the server knew it when it dialled: its token's hash, and the unfinished runs that it had taken. */
export interface Dialler {
  id: string;
  hash: string;
  taken: string[];
}

/** One runner's socket on this replica. It passes on only answers to what was asked of this very runner. */
export class Link implements Connection {
  readonly id = randomUUID();
  readonly runnerId: string;
  /** It has become the runner's current connection. */
  hasJoined = false;
  places: number | undefined;
  /** Sends what the runner's runs need sent. */
  readonly dispatch: () => void;

  readonly #services: Services;
  readonly #socket: WebSocket;
  readonly #runner: Dialler;
  readonly #commands = new Set<string>();
  readonly #streams = new Set<string>();
  readonly #ends: (() => void)[] = [];
  #heardAt = Date.now();
  #greeted = false;
  #lastStep: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(services: Services, socket: WebSocket, runner: Dialler) {
    this.#services = services;
    this.#socket = socket;
    this.#runner = runner;
    this.runnerId = runner.id;
    this.dispatch = createDispatcher(services, this, () => this.#isOpen);
    this.#ends.push(services.bus.subscribe('command', this.id, (command) => this.#forward(command)));
    socket.on('message', (data: Buffer) => {
      try {
        this.#receive(parseJson(data.toString()));
      } catch (error) {
        // Such as JSON nested too deeply to pass on. No runner may end the process.
        services.log.warn("a runner's message could not be handled", { runner: runner.id, error });
        socket.close(protocolError);
      }
    });
    socket.on('pong', () => this.#greeted && (this.#heardAt = Date.now()));
    socket.on('close', () => this.#inTurn(() => this.#leave()));
  }

  /** Drops a socket that has gone silent or never said hello, and pings any other. */
  keepAlive(): void {
    if (this.#waiting === 0 && Date.now() - this.#heardAt > silenceMs) this.#socket.terminate();
    else this.#socket.ping();
  }

  close(why: keyof typeof closeCodes): void {
    this.#socket.close(closeCodes[why], why);
  }

  get #isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  #send(message: ServerMessage): void {
    this.#socket.send(JSON.stringify(message));
  }

  #forward(command: CommandMessage): void {
    const { streamId } = command.input as { streamId?: string };
    if (command.name === 'closeStream') {
      if (!this.#streams.delete(streamId!)) return;
    } else {
      this.#commands.add(command.id);
      if (command.name === 'followRun' || command.name === 'attachTerminal') this.#streams.add(streamId!);
    }
    this.#send(command);
  }

  #receive(value: unknown): void {
    if (!this.#isOpen) return;
    if (isRecord(value) && value.type === 'hello' && value.linkVersion !== linkVersion)
      return this.close('wrongVersion');
    const { data: message } = runnerMessageSchema.safeParse(value);
    if (this.#greeted === (message?.type === 'hello'))
      return this.#socket.close(protocolError, 'hello comes first, once');
    this.#greeted = true;
    this.#heardAt = Date.now();
    if (message) this.#handle(message);
    else this.#services.log.warn('a runner sent a message that is not valid', { runner: this.runnerId });
  }

  #handle(message: RunnerMessage): void {
    const { bus } = this.#services;
    if (message.type === 'hello') return this.#inTurn(() => this.#join(message));
    if (message.type === 'run') {
      const { runId, result, receipt } = message;
      return this.#inTurn(async () => {
        await recordResult(this.#services, { runnerId: this.runnerId, runId }, result);
        if (receipt) this.#send({ type: 'ack', runId, receipt });
      });
    }
    if ('id' in message) {
      if (this.#commands.delete(message.id)) bus.send('reply', message.id, message);
    } else if (this.#streams.has(message.streamId)) {
      if (message.type === 'end') this.#streams.delete(message.streamId);
      bus.send('stream', message.streamId, message);
    }
  }

  /** If a step fails the socket is closed, because the runner says all that matters again on its next. */
  #inTurn(step: () => Promise<void>): void {
    if (++this.#waiting === mostWaiting) this.#socket.pause();
    const work = this.#lastStep.then(step).catch((error: unknown) => {
      this.#socket.close(serverError);
      throw error;
    });
    this.#lastStep = this.#services.background.run("a runner's message", work).then(() => {
      if (--this.#waiting === 0) this.#socket.resume();
    });
  }

  async #join(hello: Hello): Promise<void> {
    const { db, bus, background, log } = this.#services;
    const { runnerId } = this;
    if (!this.#isOpen) return;
    const { numUpdatedRows } = await db
      .updateTable('runners')
      .set({ connectionId: this.id, seenAt: now(), facts: factsOf(hello) })
      .where('id', '=', runnerId)
      .where('hash', '=', this.#runner.hash)
      .executeTakeFirst();
    if (!numUpdatedRows) return this.close('revoked');
    await failLostRuns(this.#services, runnerId, this.#runner.taken, hello.runs);
    this.places = hello.places;
    this.hasJoined = true;
    this.#ends.push(bus.subscribe('work', runnerId, this.dispatch));
    bus.publish('presence', runnerId, { opened: this.id });
    log.info('a runner connected', { runner: runnerId });
    this.dispatch();
    background.start('reading skills', refreshRunnerProjects(this.#services, runnerId));
  }

  async #leave(): Promise<void> {
    const { db, bus, log } = this.#services;
    this.#ends.forEach((end) => end());
    log.info('a runner disconnected', { runner: this.runnerId });
    await db
      .updateTable('runners')
      .set({ connectionId: null, seenAt: now() })
      .where('id', '=', this.runnerId)
      .where('connectionId', '=', this.id)
      .execute()
      .finally(() => bus.publish('presence', this.runnerId, { closed: this.id }));
  }
}
