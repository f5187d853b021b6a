import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../package.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { earlierReport } from '../../sources/report-cache.ts';
import type { Report } from '../../vet/report.ts';

export type ScanJob = Pick<Bundle, 'files' | 'oddities'> | { folder: string };

/** Takes one at a time. Reports are cached, as those of any scan are. */
export interface Scanner {
  bundle: (bundle: Bundle) => Promise<Report>;
  folder: (folder: string) => Promise<Report>;
}

/** Gives an action a scanner that does not hold up the thread which relays logs. Its own starts only if needed. */
export async function withScanner<T>(context: Context, action: (scan: Scanner) => Promise<T>): Promise<T> {
  let worker: Worker | undefined;
  const ask = async (job: ScanJob) => {
    worker ??= new Worker(packagePath('dist/scan.cjs'), { workerData: { ...context.env }, execArgv: [] });
    worker.postMessage(job);
    return (await once(worker, 'message'))[0] as Report;
  };
  // A view would be sent with the whole buffer that it is part of.
  const copied = ({ files }: Bundle) => files.map((file) => ({ ...file, bytes: new Uint8Array(file.bytes) }));
  try {
    return await action({
      bundle: async (bundle) =>
        earlierReport(context, bundle) ?? ask({ files: copied(bundle), oddities: bundle.oddities }),
      folder: (folder) => ask({ folder }),
    });
  } finally {
    await worker?.terminate();
  }
}
