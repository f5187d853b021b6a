/** Runs the actions of each key one after another, in the order given. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  take<T>(key: string, action: () => T | Promise<T>): Promise<T> {
    const result = this.idle(key).then(action);
    const over: Promise<unknown> = Promise.allSettled([result]).then(
      () => this.#last.get(key) === over && this.#last.delete(key),
    );
    this.#last.set(key, over);
    return result;
  }

  /** Resolves when the actions given so far are over. */
  idle(key: string): Promise<unknown> {
    return this.#last.get(key) ?? Promise.resolve();
  }
}
