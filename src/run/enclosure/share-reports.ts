import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { cachedReport, keepReport } from '../../sources/report-cache.ts';
import type { AgentFiles } from '../store.ts';

/** An enclosed guard cannot read the user's cache, and would scan these skills again as they load. */
export async function shareReports(context: Context, { cache }: AgentFiles, bundles: readonly Bundle[]): Promise<void> {
  const enclosed = { ...context, folders: { ...context.folders, cache } };
  for (const bundle of bundles) keepReport(enclosed, bundle, await cachedReport(context, bundle));
}
