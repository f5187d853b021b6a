// The thread on which a runner scans. `scan-thread.ts` is its other end.
import { parentPort, workerData } from 'node:worker_threads';
import { createContext, type Environment } from '../../settings/context.ts';
import { createBundle } from '../../skill/bundle.ts';
import { cachedReport } from '../../sources/report-cache.ts';
import { dependencyFolder } from '../../trust/difference.ts';
import { scanFolder } from '../../trust/scan-folder.ts';
import type { ScanJob } from './scan-thread.ts';

const context = createContext({ env: workerData as Environment });

// A rejection ends the thread, which the other end hears of.
parentPort!.on('message', (job: ScanJob) => void scan(job).then((report) => parentPort!.postMessage(report)));

async function scan(job: ScanJob) {
  if ('folder' in job) return (await scanFolder(context, job.folder, (path) => dependencyFolder.test(path))).report;
  const files = job.files.map((file) => ({ ...file, bytes: Buffer.from(file.bytes) }));
  return cachedReport(context, createBundle(files, job.oddities));
}
