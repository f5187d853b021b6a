// A thread that scans. `scan-thread.ts` is its other end.
import { parentPort, workerData } from 'node:worker_threads';
import { createContext, type Environment } from '../settings/context.ts';
import { createBundle } from '../skill/bundle.ts';
import { cachedReport } from '../sources/report-cache.ts';
import { dependencyFolder } from './difference.ts';
import { scanFolder } from './scan-folder.ts';
import type { ScanJob } from './scan-thread.ts';

const context = createContext({ env: workerData as Environment });

// Jobs are answered in order. A rejection ends the thread, which the other end hears of.
let last = Promise.resolve();
parentPort!.on('message', (job: ScanJob) => {
  last = last.then(async () => parentPort!.postMessage(await scan(job)));
});

async function scan(job: ScanJob) {
  if ('folder' in job) return (await scanFolder(context, job.folder, (path) => dependencyFolder.test(path))).report;
  const files = job.files.map((file) => ({ ...file, bytes: Buffer.from(file.bytes) }));
  return cachedReport(context, createBundle(files, job.oddities));
}
