import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '../../protocol/errors.ts';

/** What the requests under way may hold between them. */
const mostHeldBytes = 512 * 1024 ** 2;
/** An upload has stalled once it takes this long to bring this much. */
const slowest = { ms: 1000, bytes: 64 * 1024 };

export interface Holding {
  /** Call it before keeping more. It throws if there is no room. */
  hold: (bytes: number) => Promise<void>;
  /** Reads an upload in such a way that, if it stalls, its room goes to a request that needs it. */
  watch: (body: AsyncIterable<Uint8Array>) => AsyncIterable<Uint8Array>;
}

/** Shares out the memory for skills that requests keep whole. */
export class MemoryBudget {
  #heldBytes = 0;
  /** Each upload that waits for its client: how to end it, and when it last came on. */
  readonly #waiting = new Map<() => void, number>();

  async holding<T>(work: (holding: Holding) => Promise<T>): Promise<T> {
    let held = 0;
    const hold = async (bytes: number) => {
      held += bytes;
      if ((this.#heldBytes += bytes) > mostHeldBytes) await this.#makeRoom();
    };
    try {
      return await work({ hold, watch: (body) => this.#watch(body) });
    } finally {
      this.#heldBytes -= held;
    }
  }

  async #makeRoom(): Promise<void> {
    for (const end = performance.now() + 2 * slowest.ms; this.#heldBytes > mostHeldBytes; await sleep(50)) {
      if (performance.now() > end)
        throw new ApiError(503, 'unavailable', 'the server is busy with other large skills', {
          hint: 'try again in a minute',
        });
      const stalled = [...this.#waiting].find(([, cameOn]) => performance.now() - cameOn > slowest.ms);
      stalled?.[0]();
    }
  }

  async *#watch(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    const chunks = body[Symbol.asyncIterator]();
    let [cameOn, bytesSince] = [performance.now(), 0];
    try {
      for (;;) {
        let giveUp!: () => void;
        const next = await new Promise<IteratorResult<Uint8Array>>((resolve, reject) => {
          giveUp = () => reject(new ApiError(408, 'stalled', 'the upload stalled, and the server needed its room'));
          this.#waiting.set(giveUp, cameOn);
          chunks.next().then(resolve, reject);
        }).finally(() => this.#waiting.delete(giveUp));
        if (next.done) return;
        yield next.value;
        if ((bytesSince += next.value.length) >= slowest.bytes) [cameOn, bytesSince] = [performance.now(), 0];
      }
    } finally {
      void chunks.return?.().catch(() => {});
    }
  }
}
