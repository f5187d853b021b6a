/** Results that were worked out lately, up to a total weight. The ones used longest ago go first. */
export class Recent<T> {
  readonly #entries = new Map<string, { value: T; weight: number }>();
  readonly #most: number;
  #weight = 0;

  constructor(most: number) {
    this.#most = most;
  }

  get(key: string): T | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.value;
  }

  /** Call only for a key that `get` did not find. */
  add(key: string, value: T, weight: number): void {
    if (weight > this.#most / 4) return;
    this.#entries.set(key, { value, weight });
    if ((this.#weight += weight) <= this.#most) return;
    // Making room for many at once spares walking over the deleted ones each time.
    for (const [oldest, entry] of this.#entries) {
      this.#entries.delete(oldest);
      if ((this.#weight -= entry.weight) <= this.#most * 0.75) return;
    }
  }
}
