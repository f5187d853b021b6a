import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import { cachedReport, earlierReport } from '../sources/report-cache.ts';
import {
  hasScanThread,
  scanAhead,
  scanState,
  startScanThreads,
  stopIdleScanThreads,
  withdrawScan,
} from '../sources/scan-ahead.ts';
import type { Report } from '../vet/report.ts';

interface Job<Item> {
  item: Item;
  bundle: Bundle | undefined;
  size: number;
  report: Report | undefined;
}

const megabyte = 1024 ** 2;
/** Each thread must load and compile the scanner anew, which takes about as long as scanning this much. */
const bytesForThread = megabyte;
/** How far reading may run ahead of the first skill that is not done. */
const mostAhead = { jobs: 256, bytes: 32 * megabyte };

/** Gives each item in order, with the report of its bundle if it has one. Much work is shared among the cores. */
export async function* scanMany<Item>(
  context: Context,
  items: AsyncIterable<Item> | Iterable<Item>,
  bundleOf: (item: Item) => Bundle | undefined,
): AsyncGenerator<[Item, Report | undefined]> {
  const jobs: Job<Item>[] = [];
  let scansHere = false;
  const stateOf = ({ bundle, report }: Job<Item>) => (bundle && !report ? scanState(bundle) : 'over');

  /** The threads go through the jobs from the front, and this one from the back, until they meet. */
  async function finishFirst(): Promise<[Item, Report | undefined]> {
    const first = jobs[0]!;
    while (stateOf(first) !== 'over') {
      const left = jobs.filter((job) => stateOf(job) === 'not-begun');
      const worth = Math.floor(sizeOf(left) / bytesForThread);
      if (left.length > 1) startScanThreads(context, worth);
      for (const { bundle } of left) scanAhead(bundle!);
      scansHere ||= worth > 0 || !hasScanThread();
      const job = hasScanThread() ? left.at(-1) : left[0];
      if (!scansHere || !job) break;
      if (withdrawScan(job.bundle!)) job.report = await cachedReport(context, job.bundle!);
      if (hasScanThread()) await nextTurn();
    }
    jobs.shift();
    return [first.item, first.report ?? (first.bundle && (await cachedReport(context, first.bundle)))];
  }

  try {
    for await (const item of items) {
      const bundle = bundleOf(item);
      const size = bundle?.files.reduce((sum, { bytes }) => sum + bytes.length, 0) ?? 0;
      jobs.push({ item, bundle, size, report: bundle && earlierReport(context, bundle) });
      while (jobs[0]?.report || jobs.length > mostAhead.jobs || sizeOf(jobs) > mostAhead.bytes)
        yield await finishFirst();
    }
    while (jobs.length > 0) yield await finishFirst();
  } finally {
    for (const { bundle } of jobs) if (bundle) withdrawScan(bundle);
    stopIdleScanThreads();
  }
}

function sizeOf(jobs: Job<unknown>[]): number {
  return jobs.reduce((sum, { size }) => sum + size, 0);
}
