import { ApiError } from '../../protocol/errors.ts';
import { isFinal } from '../../protocol/run.ts';
import type { runRoutes } from '../../protocol/runs.ts';
import { recordAudit } from '../audit/record.ts';
import { minute } from '../clock.ts';
import type { Services, Feature } from '../feature.ts';
import { requirePersona } from '../project-skills/personas.ts';
import { requireConnection } from '../runners/runners.ts';
import { streamRunEvents } from './follow.ts';
import { readRunHistory } from './history.ts';
import { failOrphanedRuns } from './lost-runs.ts';
import { requireRun, requireSummary, unfinished, unfinishedRuns } from './queries.ts';
import { queueRun } from './queue.ts';
import { abandonRun } from './results.ts';
import { relayTerminal } from './terminal.ts';
import { readUsage } from './usage.ts';

export function runFeature(services: Services): Feature<typeof runRoutes> {
  const { db, bus, metrics } = services;
  metrics.gauge('skillmoat_unfinished_runs', 'Runs that are queued or running, on all replicas.', async () => {
    const counted = unfinishedRuns(db).select(({ fn }) => fn.countAll<number>().as('total'));
    return (await counted.executeTakeFirstOrThrow()).total;
  });

  return {
    handlers: {
      async startRun({ caller, actor, params: { projectId }, body: { key, ...request } }) {
        await requirePersona(services, projectId, request.persona);
        const wanted = { projectId, member: caller, request, origin: 'manual', key } as const;
        const { runnerId, runId } = await db.transaction().execute((tx) => queueRun(services, tx, actor, wanted));
        bus.send('work', runnerId, null);
        return requireRun(db, { projectId, runId });
      },

      listRuns: (call) => readRunHistory(services, call),

      getRun: ({ params }) => requireRun(db, params),

      followRun: async (call) => streamRunEvents(services, call, await requireSummary(db, call.params)),

      async cancelRun({ caller, actor, params }) {
        const { projectId, runId } = params;
        const run = await db.transaction().execute(async (tx) => {
          const row = await tx
            .updateTable('runs')
            .set({ cancelledBy: caller.id })
            .where('id', '=', runId)
            .where('projectId', '=', projectId)
            .where('status', 'in', unfinished)
            .where('cancelledBy', 'is', null)
            .returning(['id as runId', 'runnerId', 'skill', 'delivery'])
            .executeTakeFirst();
          if (!row) return undefined;
          await recordAudit(tx, actor, {
            action: 'run.cancel',
            target: runId,
            projectId,
            details: { skill: row.skill },
          });
          if (row.delivery === 'waiting') await abandonRun(tx, row, 'cancelled', 'cancelled before it started');
          return row;
        });
        if (run) {
          bus.send('work', run.runnerId, null);
          bus.publish('run', runId, null);
        }
        return requireRun(db, params);
      },

      async attachRun(call) {
        const { id, projectId, runnerId, skill, status } = await requireSummary(db, call.params);
        if (isFinal(status)) throw new ApiError(409, 'run_over', `run ${id} is over (${status})`);
        const connection = await requireConnection(db, runnerId);
        await recordAudit(db, call.actor, { action: 'run.attach', target: id, projectId, details: { skill } });
        return (socket) => relayTerminal(services, call, connection, socket);
      },

      getUsage: (call) => readUsage(services, call),
    },
    chores: [{ name: 'fail runs without a runner', everyMs: minute, run: () => failOrphanedRuns(services) }],
  };
}
