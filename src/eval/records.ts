import { join } from 'node:path';
import { readStateFile, stateText } from '../files/state-file.ts';
import { writeAtomically } from '../files/write-atomically.ts';
import type { EvaluationRecord } from '../protocol/evaluation.ts';
import type { Context } from '../settings/context.ts';

const pathOf = (context: Context, digest: string) =>
  join(context.folders.state, 'evals', 'by-digest', `${digest.replace(':', '-')}.json`);

/** The latest finished evaluation of exactly these files, for each agent and model. */
export function recordsOf(context: Context, digest: string): EvaluationRecord[] {
  return readStateFile<{ records: EvaluationRecord[] }>(pathOf(context, digest))?.records ?? [];
}

/** One with only triggers does not take the place of one with cases. */
export function keepRecord(context: Context, digest: string, record: EvaluationRecord): void {
  const earlier = recordsOf(context, digest);
  const same = earlier.find(({ agent, model }) => agent === record.agent && model === record.model);
  if (same && same.summary.cases.total > record.summary.cases.total) return;
  writeAtomically(
    pathOf(context, digest),
    stateText({ records: [...earlier.filter((each) => each !== same), record] }),
  );
}
