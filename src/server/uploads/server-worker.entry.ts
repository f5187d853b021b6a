import { parentPort } from 'node:worker_threads';
import { SkillmoatError } from '../../error.ts';
import { jobs } from './jobs.ts';
import type { JobOutcome, JobRequest } from './workers.ts';

parentPort!.on('message', ({ job, args }: JobRequest) => {
  const run = jobs[job] as (...args: unknown[]) => Promise<unknown>;
  void run(...args)
    .then((value): JobOutcome => ({ value }), outcomeOf)
    .then((outcome) => parentPort!.postMessage(outcome));
});

/** An error crosses threads without its own fields. */
function outcomeOf(error: unknown): JobOutcome {
  if (!(error instanceof SkillmoatError)) return { error };
  return { refusal: { code: error.code, message: error.message, hint: error.hint } };
}
