import { messageOf, SkillmoatError, usageError } from '../../error.ts';
import type { CommandInput } from '../../protocol/link/commands.ts';
import { followRun } from '../../run/runs.ts';
import { readRunnerPolicy, refusedByRunner } from '../policy.ts';
import type { LocalRunner } from '../runner.ts';
import type { Ledger } from '../runs/ledger.ts';
import { openTerminal, type Terminal } from '../runs/terminal.ts';
import { Turns } from '../turns.ts';
import type { ServerLink } from './dial.ts';

const mostStreams = 1000;

interface Stream {
  /** Sends its events until there are no more. */
  pump: () => Promise<void>;
  terminal?: Terminal;
}

/** The logs and terminals that are being relayed on one connection. */
export class Streams {
  readonly #runner: LocalRunner;
  readonly #ledger: Ledger;
  readonly #link: ServerLink;
  readonly #open = new Map<string, Stream & { stop: AbortController }>();
  readonly #turns = new Turns();

  constructor(runner: LocalRunner, ledger: Ledger, link: ServerLink) {
    [this.#runner, this.#ledger, this.#link] = [runner, ledger, link];
    link.closed.addEventListener('abort', () => this.#open.forEach(({ stop }) => stop.abort()));
  }

  follow({ streamId, runId, offset }: CommandInput<'followRun'>): Promise<void> {
    return this.#begin(streamId, runId, async (signal) => ({
      pump: async () => {
        for await (const entries of followRun(this.#runner.context, runId, { offset, signal }))
          await this.#link.send({ type: 'log', streamId, entries });
      },
    }));
  }

  attach({ streamId, runId, ...size }: CommandInput<'attachTerminal'>): Promise<void> {
    return this.#begin(streamId, runId, async (signal) => {
      if (!readRunnerPolicy(this.#runner).attach)
        throw refusedByRunner(this.#runner, 'attach_not_allowed', 'this runner does not share its terminals', 'attach');
      const terminal = await openTerminal(this.#runner.context, runId, size, signal);
      const pump = async () => {
        for await (const bytes of terminal.output)
          await this.#link.send({ type: 'terminal', streamId, bytes: bytes.toString('base64') });
      };
      return { terminal, pump };
    });
  }

  steer(streamId: string, action: (terminal: Terminal) => void): Promise<void> {
    return this.#turns.take(streamId, () => {
      const terminal = this.#open.get(streamId)?.terminal;
      if (!terminal) throw new SkillmoatError('not_found', 'that terminal is closed');
      action(terminal);
    });
  }

  close(streamId: string): Promise<void> {
    return this.#turns.take(streamId, () => this.#open.get(streamId)?.stop.abort());
  }

  #begin(streamId: string, runId: string, open: (signal: AbortSignal) => Promise<Stream>): Promise<void> {
    return this.#turns.take(streamId, async () => {
      await this.#ledger.assertOwn(runId);
      if (this.#open.has(streamId)) throw usageError('that stream is already open');
      if (this.#open.size >= mostStreams) throw new SkillmoatError('too_many_streams', 'too many streams are open');
      const stop = new AbortController();
      const stream = { ...(await open(stop.signal)), stop };
      this.#open.set(streamId, stream);
      if (this.#link.closed.aborted) stop.abort();
      void stream
        .pump()
        .catch((error: unknown) => this.#runner.context.warn(`run ${runId} cannot be relayed: ${messageOf(error)}`))
        .then(() => {
          this.#open.delete(streamId);
          if (!stop.signal.aborted) void this.#link.send({ type: 'end', streamId });
          stop.abort();
        });
    });
  }
}
