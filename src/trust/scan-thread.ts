import { Worker } from 'node:worker_threads';
import { packagePath } from '../package.ts';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import { earlierReport } from '../sources/report-cache.ts';
import type { Report } from '../vet/report.ts';

export type ScanJob = Pick<Bundle, 'files' | 'oddities'> | { folder: string };

/** Scans on another thread, which starts with the first job and takes them in order. Reports are cached, as any scan's are. */
export class ScanThread {
  readonly #context: Context;
  readonly #waiting: { resolve: (report: Report) => void; reject: (error: unknown) => void }[] = [];
  #worker: Worker | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  get jobCount(): number {
    return this.#waiting.length;
  }

  async bundle(bundle: Bundle): Promise<Report> {
    // A view would be sent with the whole buffer that it is part of.
    const copied = () => bundle.files.map((file) => ({ ...file, bytes: new Uint8Array(file.bytes) }));
    return earlierReport(this.#context, bundle) ?? this.#ask({ files: copied(), oddities: bundle.oddities });
  }

  folder(folder: string): Promise<Report> {
    return this.#ask({ folder });
  }

  async stop(): Promise<void> {
    await this.#worker?.terminate();
  }

  #ask(job: ScanJob): Promise<Report> {
    this.#worker ??= new Worker(packagePath('dist/scan.cjs'), { workerData: { ...this.#context.env }, execArgv: [] })
      .on('message', (report: Report) => this.#waiting.shift()?.resolve(report))
      .on('error', (error) => {
        this.#worker = undefined;
        for (const { reject } of this.#waiting.splice(0)) reject(error);
      });
    this.#worker.postMessage(job);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }
}
