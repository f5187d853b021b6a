import { Worker } from 'node:worker_threads';
import { packagePath } from '../package.ts';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import type { Report } from '../vet/report.ts';

/** Memory that threads share, so that only one of them does a job. */
export type Claim = Int32Array;

export type ScanJob = { bundle: Bundle; claim: Claim } | { folder: string };

export const newClaim = (): Claim => new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
/** Takes a job for this thread. `false` if it was taken before. */
export const take = (claim: Claim): boolean => Atomics.exchange(claim, 0, 1) === 0;
export const isTaken = (claim: Claim): boolean => Atomics.load(claim, 0) === 1;

/** Scans on another thread, which takes its jobs in order and warms up while it has none. */
export class ScanThread {
  readonly #context: Context;
  readonly #waiting: { resolve: (report: Report) => void; reject: (error: unknown) => void }[] = [];
  #worker: Worker | undefined;
  #awaited = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  get jobCount(): number {
    return this.#waiting.length;
  }

  /** The first job does this too. */
  start(): Worker {
    if (this.#worker) return this.#worker;
    const fail = (error: unknown) => {
      if (this.#worker !== worker) return;
      this.#worker = undefined;
      for (const { reject } of this.#waiting.splice(0)) reject(error);
    };
    const worker = new Worker(packagePath('dist/scan.cjs'), { workerData: { ...this.#context.env }, execArgv: [] })
      .on('message', (report: Report) => this.#waiting.shift()?.resolve(report))
      .on('error', fail)
      .on('exit', () => fail(new Error('the scanning thread was stopped')));
    worker.unref();
    return (this.#worker = worker);
  }

  /** Gives no report if another thread takes the `claim` first. */
  bundle({ files, oddities, digest }: Bundle, claim: Claim): Promise<Report | undefined> {
    // A view would be sent with the whole buffer that it is part of.
    const copies = files.map((file) => ({ ...file, bytes: new Uint8Array(file.bytes) }));
    const buffers = copies.map(({ bytes }) => bytes.buffer);
    return this.#ask({ bundle: { files: copies, oddities, digest }, claim }, buffers);
  }

  /** Its report is cached, as any scan's is. */
  folder(folder: string): Promise<Report> {
    return this.#ask({ folder });
  }

  /** Keeps the process alive for an answer. A job that nobody waits for does not. */
  async waitFor<T>(answer: Promise<T>): Promise<T> {
    if (this.#awaited++ === 0) this.#worker?.ref();
    try {
      return await answer;
    } finally {
      if (--this.#awaited === 0) this.#worker?.unref();
    }
  }

  async stop(): Promise<void> {
    await this.#worker?.terminate();
  }

  #ask(job: ScanJob, handedOver: ArrayBuffer[] = []): Promise<Report> {
    this.start().postMessage(job, handedOver);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }
}
