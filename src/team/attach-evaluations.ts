import { SkillmoatError } from '../error.ts';
import { connect } from '../protocol/connect.ts';
import type { EvaluationRecord } from '../protocol/evaluation.ts';
import type { Context } from '../settings/context.ts';
import type { Server } from '../settings/team-credentials.ts';

/** Gives those that the server took. The submission stands without the others, as on a server too old to keep any. */
export async function attachEvaluations(
  context: Context,
  server: Server,
  { digest, ...params }: { name: string; version: number; digest: string },
  evaluations: EvaluationRecord[],
): Promise<EvaluationRecord[]> {
  const attached = [];
  for (const evaluation of evaluations) {
    try {
      await connect(context, {}, server).attachEvaluation({ params, body: { digest, evaluation } });
      attached.push(evaluation);
    } catch (error) {
      if (!(error instanceof SkillmoatError)) throw error;
      context.warn(`the evaluation in ${evaluation.agent} was not attached: ${error.message}`);
    }
  }
  return attached;
}
