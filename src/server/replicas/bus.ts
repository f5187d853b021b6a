import { randomUUID } from 'node:crypto';
import { messageOf } from '../../error.ts';
import type { Channel } from '../database/database.ts';
import type { Log } from '../log.ts';
import type { Store } from '../store.ts';
import { seal, unseal } from '../vault/seal.ts';

/** Each kind of message and what it carries. The module that sends one adds it here. */
export interface Topics {
  /** Messages from another replica may have been lost. Its key is empty. */
  gap: null;
}

type Envelope = [address: string, payload: unknown];
type Batch = [sender: string, number: number, ...envelopes: Envelope[]];

/**
 * Messages between the parts of the server, on whichever replica they are. Those of one sender keep their order.
 * Nothing is stored: a message that is lost is followed by a `gap`, and the database says what is true.
 */
export class Bus {
  readonly #id = randomUUID();
  readonly #log: Log;
  readonly #listeners = new Map<string, Set<(payload: never) => void>>();
  readonly #lastHeard = new Map<string, number>();
  #others: { channel: Channel; key: Buffer } | undefined;
  /** Each is an envelope as JSON. */
  readonly #outbox: string[] = [];
  #sent = 0;
  #flushing: Promise<void> | undefined;

  constructor(log: Log) {
    this.#log = log;
  }

  /** Joins the other replicas, if the database can have any. What passes through it is sealed, so its logs hold no run's. */
  async join({ database, vault }: Store): Promise<void> {
    if (!database.openChannel) return;
    const key = await vault.keyOf('replicas');
    const channel = await database.openChannel({
      onMessage: (message) => this.#receive(key, message),
      onGap: () => this.publish('gap', '', null),
    });
    this.#others = { channel, key };
  }

  async close(): Promise<void> {
    await this.#flushing;
    await this.#others?.channel.close();
  }

  /** Returns the function that ends it. */
  subscribe<Topic extends keyof Topics>(topic: Topic, key: string, listener: (payload: Topics[Topic]) => void) {
    const address = `${topic}/${key}`;
    const listeners = this.#listeners.get(address) ?? new Set();
    this.#listeners.set(address, listeners.add(listener));
    return (): void => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(address);
    };
  }

  hasListenerHere(topic: keyof Topics, key: string): boolean {
    return this.#listeners.has(`${topic}/${key}`);
  }

  /** To every listener. */
  publish<Topic extends keyof Topics>(topic: Topic, key: string, payload: Topics[Topic]): void {
    this.#forward([`${topic}/${key}`, payload]);
    this.#deliver([`${topic}/${key}`, payload]);
  }

  /** To the one listener that the key has, so it leaves this replica only if that is not here. */
  send<Topic extends keyof Topics>(topic: Topic, key: string, payload: Topics[Topic]): void {
    if (!this.#deliver([`${topic}/${key}`, payload])) this.#forward([`${topic}/${key}`, payload]);
  }

  #deliver([address, payload]: Envelope): boolean {
    const listeners = this.#listeners.get(address);
    for (const listener of Array.from(listeners ?? [])) listener(payload as never);
    return listeners !== undefined;
  }

  #forward(envelope: Envelope): void {
    if (!this.#others) return;
    this.#outbox.push(JSON.stringify(envelope));
    this.#flushing ??= this.#flush(this.#others);
  }

  /** What gathers while one batch travels goes as the next. */
  async #flush({ channel, key }: { channel: Channel; key: Buffer }): Promise<void> {
    await Promise.resolve();
    while (this.#outbox.length > 0) {
      const parts = [JSON.stringify(this.#id), ++this.#sent, ...this.#outbox.splice(0, 500)];
      try {
        await channel.send(seal(key, `[${parts.join(',')}]`, 'replicas'));
      } catch (error) {
        this.#log.warn('a message to other replicas was lost', { error: messageOf(error) });
      }
    }
    this.#flushing = undefined;
  }

  #receive(key: Buffer, message: Buffer): void {
    try {
      const [sender, number, ...envelopes] = JSON.parse(unseal(key, message, 'replicas').toString()) as Batch;
      if (number !== (this.#lastHeard.get(sender) ?? number - 1) + 1) this.#deliver(['gap/', null]);
      this.#lastHeard.set(sender, number);
      for (const envelope of envelopes) this.#deliver(envelope);
    } catch (error) {
      this.#log.error('a message from another replica failed', { error });
    }
  }
}
