import { totalOf } from '../agents/spending.ts';
import type { RunUsage } from '../protocol/run.ts';
import type { Meter } from './trial/drive-agent.ts';

/**
 * Counts what an evaluation spends, and holds it to a cap. A cost is often known only once its run has ended, so under a
 * cap a run starts beside others only while there is room for all of them at the cost of the dearest so far.
 */
export class SpendingCap {
  readonly #capUsd: number | undefined;
  readonly #costOf: (usage: RunUsage) => number;
  readonly #stop = new AbortController();
  readonly #signal: AbortSignal;
  readonly #ended: RunUsage[] = [];
  readonly #running = new Map<Promise<unknown>, { usage?: RunUsage }>();

  /** `costOf` stands in a price where an agent was stopped before it told one. */
  constructor(capUsd: number | undefined, signal: AbortSignal | undefined, costOf: (usage: RunUsage) => number) {
    this.#costOf = costOf;
    this.#capUsd = capUsd;
    this.#signal = signal ? AbortSignal.any([signal, this.#stop.signal]) : this.#stop.signal;
  }

  get usage(): RunUsage {
    return totalOf(this.#parts());
  }

  get stopped(): 'cost' | 'interrupt' | undefined {
    return this.#signal.aborted ? (this.#signal.reason === 'cost' ? 'cost' : 'interrupt') : undefined;
  }

  stop(): void {
    this.#stop.abort();
  }

  /** Resolves to nothing if the evaluation was stopped before the action could start. */
  async spend<T>(action: (meter: Meter) => Promise<T>): Promise<T | undefined> {
    while (this.#running.size > 0 && !this.#hasRoom()) await Promise.race(this.#running.keys());
    if (this.#left() <= 0) this.#stop.abort('cost');
    if (this.stopped) return undefined;

    const own: { usage?: RunUsage } = {};
    const note = (usage: RunUsage) => {
      own.usage = usage;
      if (this.#left() < 0) this.#stop.abort('cost');
    };
    const result = action({ signal: this.#signal, capUsd: this.#capUsd && this.#left(), note });
    const settled: Promise<unknown> = Promise.allSettled([result]).then(() => {
      this.#running.delete(settled);
      if (own.usage) this.#ended.push(own.usage);
    });
    this.#running.set(settled, own);
    await settled;
    return result;
  }

  #parts(): RunUsage[] {
    return [...this.#ended, ...[...this.#running.values()].flatMap(({ usage }) => usage ?? [])];
  }

  #dearest(): number {
    return this.#ended.reduce((most, usage) => Math.max(most, this.#costOf(usage)), 0);
  }

  #left(): number {
    if (this.#capUsd === undefined) return Infinity;
    const running = Array.from(this.#running.values(), ({ usage }) => usage?.costUsd ?? 0);
    return [...this.#ended.map(this.#costOf), ...running].reduce((left, cost) => left - cost, this.#capUsd);
  }

  #hasRoom(): boolean {
    if (this.#capUsd === undefined) return true;
    return this.#dearest() > 0 && (this.#running.size + 1) * this.#dearest() <= this.#left();
  }
}
