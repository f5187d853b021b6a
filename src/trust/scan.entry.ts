// A thread that scans. `sources/scan-thread.ts` is its other end.
import { parentPort, workerData } from 'node:worker_threads';
import { createContext, type Environment } from '../settings/context.ts';
import { take, type ScanJob } from '../sources/scan-thread.ts';
import { vet } from '../vet/vet.ts';
import { warmUp } from '../vet/warm-up.ts';

let hasJob = false;
// Jobs are answered in order. A rejection ends the thread, which the other end hears of.
let last = warmUp(() => hasJob);
parentPort!.on('message', (job: ScanJob) => {
  hasJob = true;
  last = last.then(async () => parentPort!.postMessage(await scan(job)));
});

async function scan(job: ScanJob) {
  if ('folder' in job) {
    const [{ scanFolder }, { dependencyFolder }] = [await import('./scan-folder.ts'), await import('./difference.ts')];
    const context = createContext({ env: workerData as Environment });
    return (await scanFolder(context, job.folder, (path) => dependencyFolder.test(path))).report;
  }
  if (!take(job.claim)) return undefined;
  const files = job.bundle.files.map((file) => ({ ...file, bytes: Buffer.from(file.bytes.buffer) }));
  return vet({ ...job.bundle, files });
}
