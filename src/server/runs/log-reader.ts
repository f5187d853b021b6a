import type { RunLogEntry } from '../../protocol/run.ts';
import type { Services } from '../feature.ts';
import { openStream, RunnerRefusal, type Stream } from '../runners/relay.ts';
import type { Connection } from '../runners/runners.ts';

/** Past this much that a slow reader has not taken, the stream is dropped, and opened again once it has caught up. */
const mostHeldBytes = 4 * 1024 ** 2;
const retryMs = 1000;

/** Holds the entries of one run's log between the runner and one reader, each once and in order. */
export class LogReader {
  /** The runner has sent all that it has. */
  isComplete = false;
  readonly #services: Services;
  readonly #runId: string;
  readonly #onChange: (what?: { runner: true }) => void;
  #offset: number;
  #held: RunLogEntry[] = [];
  #heldBytes = 0;
  #stream: Stream | undefined;
  #source: string | undefined;
  #retry: NodeJS.Timeout | undefined;

  constructor(services: Services, runId: string, offset: number, onChange: (what?: { runner: true }) => void) {
    this.#services = services;
    this.#runId = runId;
    this.#offset = offset;
    this.#onChange = onChange;
  }

  get hasEntries(): boolean {
    return this.#held.length > 0;
  }

  take(): RunLogEntry[] {
    this.#heldBytes = 0;
    return this.#held.splice(0);
  }

  /** Opens the stream, unless it is open or has just failed on this connection. */
  readFrom(connection: Connection): void {
    if (this.#source === connection.id || this.#heldBytes > mostHeldBytes) return;
    this.close();
    this.#source = connection.id;
    this.#stream = openStream(this.#services, connection, ['followRun', { runId: this.#runId, offset: this.#offset }], {
      onEvent: (event) => event.type === 'log' && this.#hold(event.entries),
      onEnd: (error) => {
        this.isComplete = !error || (error instanceof RunnerRefusal && error.code !== 'unavailable');
        this.#retry = setTimeout(() => {
          this.close();
          this.#onChange({ runner: true });
        }, retryMs);
        this.#onChange();
      },
    });
  }

  close(): void {
    clearTimeout(this.#retry);
    this.#stream?.close();
    this.#source = undefined;
  }

  #hold(entries: RunLogEntry[]): void {
    for (const entry of entries) {
      if (entry.offset <= this.#offset) continue;
      this.#offset = entry.offset;
      this.#heldBytes += entry.text.length + 100;
      this.#held.push(entry);
    }
    if (this.#heldBytes > mostHeldBytes) this.close();
    this.#onChange();
  }
}
