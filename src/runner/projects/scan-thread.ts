import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { cachedReport } from '../../sources/report-cache.ts';
import { newClaim, ScanThread } from '../../sources/scan-thread.ts';
import type { Report } from '../../vet/report.ts';

export interface Scanner {
  bundle(bundle: Bundle): Promise<Report>;
  folder(folder: string): Promise<Report>;
}

/** Gives an action a scanner that does not hold up the thread which relays logs. */
export async function withScanner<T>(context: Context, action: (scan: Scanner) => Promise<T>): Promise<T> {
  const thread = new ScanThread(context);
  try {
    return await action({
      bundle: (bundle) => cachedReport(context, bundle, () => thread.waitFor(thread.bundle(bundle, newClaim()))),
      folder: (folder) => thread.waitFor(thread.folder(folder)),
    });
  } finally {
    await thread.stop();
  }
}
