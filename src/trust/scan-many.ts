import { availableParallelism } from 'node:os';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import { cachedReport, earlierReport } from '../sources/report-cache.ts';
import type { Report } from '../vet/report.ts';
import type { ScanThread } from './scan-thread.ts';

interface Job<Item> {
  item: Item;
  bundle: Bundle | undefined;
  report?: Report;
  /** Settles when another thread is done with it. If that failed there is no report, and it is scanned here. */
  elsewhere?: Promise<unknown>;
}

const megabyte = 1024 ** 2;
/** A thread must load and compile the scanner anew, which competes for the cores. So each starts only after this much. */
const bytesBeforeThread = (cores: number) => (16 * megabyte) / cores;
/** V8 compiles and collects garbage beside each, so on two cores a second thread gains nothing. */
const coresForThread = 2;
const mostThreads = 4;
/** Enough to keep a thread busy while this one is in a long scan. */
const jobsForThread = 6;
/** How far reading may run ahead of the first skill that is not done. */
const mostAhead = { jobs: 64, bytes: 64 * megabyte };

/** Gives each item in order, with the report of its bundle if it has one. Much work is shared among the cores. */
export async function* scanMany<Item>(
  context: Context,
  items: AsyncIterable<Item> | Iterable<Item>,
  bundleOf: (item: Item) => Bundle | undefined,
): AsyncGenerator<[Item, Report | undefined]> {
  const jobs: Job<Item>[] = [];
  const threads: ScanThread[] = [];
  let scannedBytes = 0;
  const isDone = ({ bundle, report }: Job<Item>) => !bundle || report !== undefined;
  const scanHere = async (job: Job<Item>) => {
    if (!isDone(job)) job.report = await cachedReport(context, job.bundle!);
  };
  const hearThreads = () => threads.length > 0 && new Promise((resolve) => setImmediate(resolve));

  async function start(job: Job<Item>, bundle: Bundle): Promise<void> {
    if (threads.length < threadsWorthStarting(scannedBytes))
      threads.push(new (await import('./scan-thread.ts')).ScanThread(context));
    scannedBytes += sizeOf(job);
    await hearThreads();
    const thread = threads.find(({ jobCount }) => jobCount < jobsForThread);
    if (!thread) return scanHere(job);
    job.elsewhere = Promise.allSettled([thread.bundle(bundle).then((report) => (job.report = report))]);
  }

  try {
    for await (const item of items) {
      const bundle = bundleOf(item);
      const job: Job<Item> = { item, bundle, report: bundle && earlierReport(context, bundle) };
      jobs.push(job);
      if (!isDone(job)) await start(job, bundle!);
      while (jobs[0] && (isDone(jobs[0]) || isFarAhead(jobs))) {
        const first = jobs.shift()!;
        await first.elsewhere;
        await scanHere(first);
        yield [first.item, first.report];
      }
    }
    // Rather than wait for a thread that may only be starting, this one takes the last jobs back.
    for (const job of jobs.toReversed()) {
      await hearThreads();
      await scanHere(job);
    }
    for (const { item, report } of jobs) yield [item, report];
  } finally {
    await Promise.all(threads.map((thread) => thread.stop()));
  }
}

function threadsWorthStarting(scannedBytes: number): number {
  const cores = availableParallelism();
  return Math.min(
    Math.floor(scannedBytes / bytesBeforeThread(cores)),
    Math.floor(cores / coresForThread) - 1,
    mostThreads,
  );
}

function isFarAhead(jobs: Job<unknown>[]): boolean {
  return jobs.length > mostAhead.jobs || jobs.reduce((sum, job) => sum + sizeOf(job), 0) > mostAhead.bytes;
}

function sizeOf({ bundle }: Job<unknown>): number {
  return bundle?.files.reduce((sum, { bytes }) => sum + bytes.length, 0) ?? 0;
}
