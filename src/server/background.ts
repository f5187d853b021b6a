import type { Log } from './log.ts';

/** Work that no request waits for. A failure is logged, and shutdown waits for all of it. */
export class Background {
  readonly #log: Log;
  readonly #running = new Set<Promise<unknown>>();

  constructor(log: Log) {
    this.#log = log;
  }

  /** The result never rejects. */
  run(name: string, work: Promise<unknown>): Promise<unknown> {
    const running: Promise<unknown> = work
      .catch((error: unknown) => this.#log.error('background work failed', { name, error }))
      .finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  start(name: string, work: Promise<unknown>): void {
    void this.run(name, work);
  }

  async finish(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }
}

/**
 * Lets one round of a job run at a time. Calls made during a round share the next one, so each gets a round that
 * began after it.
 */
export function inRounds(job: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let next: Promise<void> | undefined;
  const begin = () => {
    next = undefined;
    return job();
  };
  return () => (next ??= last = last.then(begin, begin));
}
