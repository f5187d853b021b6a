import { packageVersion } from '../../package.ts';
import { ApiError } from '../../protocol/errors.ts';
import { routes } from '../../protocol/routes.ts';
import type { systemRoutes } from '../../protocol/system.ts';
import type { Services, Subject } from '../subject.ts';

export function systemSubject({ db, log, metrics, url, workers }: Services): Subject<typeof systemRoutes> {
  const version = packageVersion();
  let description: { openapi: string } | undefined;
  metrics.gauge('process_resident_memory_bytes', 'Resident memory.', () => process.memoryUsage.rss());
  metrics.gauge('process_start_time_seconds', 'When this replica started.', () => performance.timeOrigin / 1000);
  metrics.gauge('skillmoat_worker_jobs', 'Uploads and diffs that are running or waiting.', () => workers.jobCount);

  return {
    handlers: {
      async getHealth() {
        try {
          await db.selectFrom('migrations').select('name').limit(1).execute();
        } catch (error) {
          log.error('the database does not answer', { error });
          throw new ApiError(503, 'unavailable', 'the database does not answer');
        }
        return { status: 'ok', version };
      },
      getOpenApi: async () => (description ??= (await import('./open-api.ts')).describeApi(routes, version, url)),
      getMetrics: () => metrics.render(),
    },
  };
}
