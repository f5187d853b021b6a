import { packageVersion } from '../../package.ts';
import { notAnswering } from '../../protocol/errors.ts';
import { routes } from '../../protocol/routes.ts';
import type { systemRoutes } from '../../protocol/system.ts';
import { within } from '../clock.ts';
import type { Services, Feature } from '../feature.ts';

/** Less than a load balancer commonly waits. */
const healthWaitMs = 3000;

export function systemFeature({ db, log, metrics, url, workers }: Services): Feature<typeof systemRoutes> {
  const version = packageVersion();
  let description: { openapi: string } | undefined;
  metrics.gauge('process_resident_memory_bytes', 'Resident memory.', () => process.memoryUsage.rss());
  metrics.gauge('process_start_time_seconds', 'When this replica started.', () => performance.timeOrigin / 1000);
  metrics.gauge('skillmoat_worker_jobs', 'Uploads and diffs that are running or waiting.', () => workers.jobCount);

  return {
    handlers: {
      async getHealth() {
        try {
          const probe = db.selectFrom('migrations').select('name').limit(1).execute();
          await within(healthWaitMs, probe, () => Promise.reject(notAnswering('the database')));
        } catch (error) {
          log.error('the database does not answer', { error });
          throw notAnswering('the database');
        }
        return { status: 'ok', version };
      },
      getOpenApi: async () => (description ??= (await import('./open-api.ts')).describeApi(routes, version, url)),
      getMetrics: () => metrics.render(),
    },
  };
}
