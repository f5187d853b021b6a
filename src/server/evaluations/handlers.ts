import { ApiError } from '../../protocol/errors.ts';
import type { EvaluationRecord, evaluationRoutes } from '../../protocol/evaluation.ts';
import { recordAudit } from '../audit/record.ts';
import { now } from '../clock.ts';
import { readPage } from '../database/read-page.ts';
import { refusePurged, requireReadable, requireVersion } from '../directory/versions.ts';
import type { Feature, Services } from '../feature.ts';

/** One member's, for one digest. */
const mostSetups = 20;

export function evaluationFeature({ db }: Services): Feature<typeof evaluationRoutes> {
  return {
    handlers: {
      async listEvaluations({ caller, params, query }) {
        const { name, digest } = await requireReadable(db, caller, params);
        const rows = db
          .selectFrom('skillEvaluations as e')
          .innerJoin('users', 'users.id', 'e.userId')
          .select(['userId', 'users.name', 'setup', 'record', 'attachedAt'])
          .where((is) => is.and({ 'e.name': name, digest }));
        const newestFirst = { by: { attachedAt: 'text', userId: 'text', setup: 'text' }, descending: true } as const;
        return readPage(rows, query, newestFirst, (row) => ({
          ...(JSON.parse(row.record) as EvaluationRecord),
          ranBy: { id: row.userId, name: row.name },
        }));
      },

      attachEvaluation: ({ caller, actor, params, body: { digest, evaluation } }) =>
        db.transaction().execute(async (tx) => {
          const row = await requireVersion(tx, caller, params);
          const target = `${row.name}@${row.version}`;
          refusePurged(row);
          if (row.digest !== digest)
            throw new ApiError(409, 'wrong_digest', `${target} has other files than were evaluated`);
          const { agent, model } = evaluation;
          const [own, setup] = [{ name: row.name, digest, userId: caller.id }, JSON.stringify([agent, model])];
          const others = tx
            .selectFrom('skillEvaluations')
            .select('setup')
            .where((is) => is.and(own));
          if ((await others.where('setup', '!=', setup).execute()).length >= mostSetups)
            throw new ApiError(409, 'too_many', `you have attached ${mostSetups} evaluations to ${target} already`);
          const values = { record: JSON.stringify(evaluation), attachedAt: now() };
          await tx
            .insertInto('skillEvaluations')
            .values({ ...own, setup, ...values })
            .onConflict((conflict) => conflict.columns(['name', 'digest', 'userId', 'setup']).doUpdateSet(values))
            .execute();
          const details = { digest, passed: evaluation.summary.passed };
          await recordAudit(tx, actor, { action: 'directory.evaluate', target, details });
          return { ...evaluation, ranBy: { id: caller.id, name: caller.name } };
        }),
    },
  };
}
