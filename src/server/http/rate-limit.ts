import { ApiError } from '../../protocol/errors.ts';
import { count } from '../../text/wording.ts';

/** At most so many attempts for each key in each window, counted on this replica. */
export class RateLimit {
  readonly #most: number;
  readonly #windowMs: number;
  /** In order of their ends. */
  readonly #windows = new Map<string, { used: number; ends: number }>();

  constructor(most: number, windowMs: number) {
    this.#most = most;
    this.#windowMs = windowMs;
  }

  /** Counts an attempt, or throws `rate_limited`. */
  take(key: string): void {
    const time = Date.now();
    for (const [other, { ends }] of this.#windows) {
      if (ends > time) break;
      this.#windows.delete(other);
    }
    const window = this.#windows.get(key) ?? { used: 0, ends: time + this.#windowMs };
    if (window.used >= this.#most) {
      const retryAfterSeconds = Math.ceil((window.ends - time) / 1000);
      const wait =
        retryAfterSeconds > 90
          ? count(Math.ceil(retryAfterSeconds / 60), 'minute')
          : count(retryAfterSeconds, 'second');
      throw new ApiError(429, 'rate_limited', `too many attempts; try again in ${wait}`, {
        details: { retryAfterSeconds },
      });
    }
    window.used++;
    this.#windows.set(key, window);
  }

  /** How many more attempts would be let through now. */
  left(key: string): number {
    const window = this.#windows.get(key);
    return this.#most - (window && window.ends > Date.now() ? window.used : 0);
  }

  /** Takes back an attempt that turned out to be a good one. */
  refund(key: string): void {
    const window = this.#windows.get(key);
    if (window?.used) window.used--;
  }
}
