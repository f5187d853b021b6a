/*
 * Scans that start before anyone asks for their report, on threads that the whole process shares. The first thread
 * starts with a download, and loads the scanner during it. It is then given each skill as that arrives.
 */
import { availableParallelism } from 'node:os';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import type { Report } from '../vet/report.ts';
import { isTaken, newClaim, ScanThread, take, type Claim } from './scan-thread.ts';

interface EarlyScan {
  thread: ScanThread;
  claim: Claim;
  /** None if the scan was withdrawn, or its thread failed. */
  report: Promise<Report | undefined>;
  isOver: boolean;
}

/** V8 compiles and collects garbage beside each thread, and the main one scans too. */
const coresForThread = 2;
const mostThreads = 4;
const idleMsBeforeStop = 5000;

const threads: ScanThread[] = [];
const scans = new WeakMap<Bundle, EarlyScan>();
let idleTimer: NodeJS.Timeout | undefined;

/** Has this many threads running, or as many as the machine has cores for. */
export function startScanThreads(context: Context, wanted = 1): void {
  const most = Math.min(Math.ceil(availableParallelism() / coresForThread), mostThreads);
  while (threads.length < Math.min(wanted, most)) {
    threads.push(new ScanThread(context));
    threads.at(-1)!.start();
  }
  if (threads.length > 0) idleTimer = idleTimer?.refresh() ?? setTimeout(stopIdleScanThreads, idleMsBeforeStop).unref();
}

export function stopIdleScanThreads(): void {
  for (const thread of threads.splice(0)) {
    if (thread.jobCount > 0) threads.push(thread);
    else void thread.stop();
  }
  if (threads.length > 0) idleTimer?.refresh();
}

export function hasScanThread(): boolean {
  return threads.length > 0;
}

/** Queues a bundle on the least busy thread, if any is running. */
export function scanAhead(bundle: Bundle): void {
  const [thread] = threads.toSorted((a, b) => a.jobCount - b.jobCount);
  if (!thread || scans.has(bundle)) return;
  const claim = newClaim();
  // A failure shows again where the report is needed, since the bundle is then scanned there.
  const report = thread.bundle(bundle, claim).catch(() => undefined);
  const scan = { thread, claim, report, isOver: false };
  void report.then(() => (scan.isOver = true));
  scans.set(bundle, scan);
  idleTimer?.refresh();
}

/** How far a thread is with it. */
export function scanState(bundle: Bundle): 'not-begun' | 'under-way' | 'over' {
  const scan = scans.get(bundle);
  return scan?.isOver ? 'over' : scan && isTaken(scan.claim) ? 'under-way' : 'not-begun';
}

/** Takes a bundle off its thread's queue. `false` if that is too late. */
export function withdrawScan(bundle: Bundle): boolean {
  const scan = scans.get(bundle);
  if (scan && !take(scan.claim)) return false;
  scans.delete(bundle);
  return true;
}

/** Waits for the scan of a bundle, if it is on a thread. */
export async function reportFromThread(bundle: Bundle): Promise<Report | undefined> {
  const scan = scans.get(bundle);
  return scan?.thread.waitFor(scan.report);
}
