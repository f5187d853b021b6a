import { randomUUID } from 'node:crypto';
import * as z from 'zod/mini';
import { ApiError } from '../../protocol/errors.ts';
import { commands, type CommandInput, type CommandName, type CommandResult } from '../../protocol/link/commands.ts';
import type { CommandError, RunnerMessage, ServerMessage } from '../../protocol/link/messages.ts';
import { oneLine } from '../../text/printable.ts';
import { minute } from '../clock.ts';
import type { Services } from '../feature.ts';
import { connectionOf, presence, runnerOffline, type Connection } from './runners.ts';

type Message<Type> = Extract<RunnerMessage, { type: Type }>;
export type CommandMessage = Extract<ServerMessage, { type: 'command' }>;
type StreamEvent = Message<'log' | 'terminal' | 'end'>;

declare module '../replicas/bus.ts' {
  interface Topics {
    /** By connection. */
    command: CommandMessage;
    /** By command. */
    reply: Message<'result' | 'error'>;
    /** By stream. */
    stream: StreamEvent;
    /** By runner: a connection has become its current one, or has ended; or the runner was deleted. */
    presence: { opened?: string; closed?: string };
  }
}

/** Cloning a large repository is the slowest thing that a command does. */
const patienceMs = 5 * minute;

const statuses: Record<string, number> = {
  not_found: 404,
  not_installed: 404,
  run_not_found: 404,
  skill_not_found: 404,
  changed_since_preview: 409,
  run_over: 409,
  preview_expired: 410,
  unavailable: 503,
};

/** The runner's own answer that it will not do something. */
export class RunnerRefusal extends ApiError {
  constructor({ code, kind, message, hint, details }: CommandError) {
    const status = Object.hasOwn(statuses, code) ? statuses[code]! : { usage: 422, refused: 409, failed: 502 }[kind];
    super(status, oneLine(code, 100), message.slice(0, 4000), {
      hint: hint?.slice(0, 1000),
      details: { ...details, kind, retryAfterSeconds: undefined },
    });
  }
}

/**
 * Has a runner carry out a command, whichever replica holds its socket. Commands go out in the order of the calls.
 * Any failure but a `RunnerRefusal` leaves open whether it was carried out.
 */
export async function askRunner<Name extends CommandName>(
  services: Services,
  connection: Connection,
  name: Name,
  input: CommandInput<Name>,
): Promise<CommandResult<Name>> {
  const { bus } = services;
  const id = randomUUID();
  const ends: (() => void)[] = [];
  const reply = await new Promise<Message<'result' | 'error'>>((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new ApiError(504, 'runner_timeout', 'the runner did not answer')),
      patienceMs,
    );
    ends.push(
      () => clearTimeout(timer),
      bus.subscribe('reply', id, resolve),
      whenLost(services, connection, () => reject(runnerOffline())),
    );
    bus.send('command', connection.id, { type: 'command', id, name, input });
  }).finally(() => ends.forEach((end) => end()));

  if (reply.type === 'error') throw new RunnerRefusal(reply.error);
  const checked = z.safeParse(commands[name].result, reply.result);
  if (checked.success) return checked.data as CommandResult<Name>;
  throw badAnswer(name);
}

export function badAnswer(name: CommandName): ApiError {
  return new ApiError(502, 'bad_answer', `the runner's answer to ${name} is not a valid one`, {
    hint: 'see that the runner and the server have the same version of Skillmoat',
  });
}

export interface Stream {
  /** Sends a command of this stream. Its failure ends the stream. */
  tell<Name extends 'typeInTerminal' | 'resizeTerminal'>(name: Name, input: Omit<CommandInput<Name>, 'streamId'>): void;
  close(): void;
}

/** `onEnd` is called once, unless the stream is closed first: with nothing if the run is over, else with what went wrong. */
export function openStream<Name extends 'followRun' | 'attachTerminal'>(
  services: Services,
  connection: Connection,
  [name, input]: [Name, Omit<CommandInput<Name>, 'streamId'>],
  { onEvent, onEnd }: { onEvent: (event: StreamEvent) => void; onEnd: (error?: Error) => void },
): Stream {
  const { bus } = services;
  const streamId = randomUUID();
  let isOpen = true;
  const close = () => {
    if (!isOpen) return;
    isOpen = false;
    ends.forEach((end) => end());
    bus.send('command', connection.id, { type: 'command', id: '', name: 'closeStream', input: { streamId } });
  };
  const end = (error?: Error) => {
    if (!isOpen) return;
    close();
    onEnd(error);
  };
  const tell = (command: CommandName, fields: object) =>
    void askRunner(services, connection, command, { ...fields, streamId }).catch(end);
  const ends = [
    bus.subscribe('stream', streamId, (event) => (event.type === 'end' ? end() : onEvent(event))),
    whenLost(services, connection, () => end(runnerOffline())),
  ];
  tell(name, input);
  return { tell, close };
}

/** Calls back if what is sent on a connection may no longer arrive. Returns the function that stops watching. */
function whenLost({ bus, db, stopping }: Services, { id, runnerId }: Connection, onLost: () => void): () => void {
  // A replica that is killed announces nothing.
  const check = () => connectionOf(db, runnerId).then((current) => current?.id !== id && onLost(), onLost);
  const isHere = () => bus.hasListenerHere('command', id);
  const timer = setInterval(() => isHere() || void check(), presence.everyMs);
  const ends = [
    bus.subscribe('presence', runnerId, ({ opened, closed }) => (closed ? closed === id : opened !== id) && onLost()),
    bus.subscribe('gap', '', () => isHere() || onLost()),
  ];
  if (stopping.aborted) queueMicrotask(onLost);
  stopping.addEventListener('abort', onLost);
  return () => {
    clearInterval(timer);
    stopping.removeEventListener('abort', onLost);
    ends.forEach((end) => end());
  };
}
