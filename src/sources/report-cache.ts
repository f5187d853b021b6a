import { readCachedJson, writeCached } from '../cache/cache-file.ts';
import { keyOf } from '../files/hash.ts';
import type { Context } from '../settings/context.ts';
import type { Bundle } from '../skill/bundle.ts';
import { executablesOf } from '../skill/digest.ts';
import type { Report } from '../vet/report.ts';
import { scannerVersion } from '../vet/scanner-version.ts';
import { hasScanThread, reportFromThread, scanAhead } from './scan-ahead.ts';

/** A bundle's report, before policy. The scanner is loaded only if no report is cached, and none comes from `elsewhere`. */
export async function cachedReport(context: Context, bundle: Bundle, elsewhere = reportFromThread): Promise<Report> {
  const earlier = earlierReport(context, bundle);
  if (earlier) return earlier;
  const report = (await elsewhere(bundle)) ?? (await (await import('../vet/vet.ts')).vet(bundle));
  keepReport(context, bundle, report);
  return report;
}

/** Lets an idle thread start on a bundle whose report will most likely be asked for. */
export function expectReport(context: Context, bundle: Bundle): void {
  if (hasScanThread() && !earlierReport(context, bundle)) scanAhead(bundle);
}

export function keepReport(context: Context, bundle: Bundle, report: Report): void {
  writeCached(context, cacheName(bundle), JSON.stringify(report));
}

/** What `cachedReport` would give without scanning, if anything. */
export function earlierReport(context: Context, bundle: Bundle): Report | undefined {
  return readCachedJson(context, cacheName(bundle)) as Report | undefined;
}

/** The digest covers neither execute bits nor links, and the report depends on both. */
function cacheName({ digest, files, oddities }: Bundle): string {
  return `reports/${scannerVersion}/${keyOf(JSON.stringify([digest, executablesOf(files), oddities]))}`;
}
