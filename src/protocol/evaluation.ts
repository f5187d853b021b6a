import * as z from 'zod/mini';
import { personSchema, time, wholeNumber } from './fields.ts';
import { page, pagingQuery } from './paging.ts';
import { defineRoutes } from './route.ts';

const tally = z.int().check(z.nonnegative());
const amount = z.number().check(z.nonnegative());
const share = z.number().check(z.gte(-1), z.lte(1));
const line = (most: number) => z.string().check(z.maxLength(most));

/** A rate, or a difference of two, with its 95% interval. */
const estimateSchema = z.object({ value: share, low: share, high: share });

/** One side of the cases. `tokens`, `seconds` and `costUsd` are the means of a run. */
const sideSchema = z.object({
  runs: tally,
  passRate: estimateSchema,
  tokens: amount,
  seconds: amount,
  costUsd: z.nullable(amount),
});

const scoreSchema = z.object({ passed: tally, total: tally });

const evaluationSummarySchema = z.object({
  /** Every expectation was met, with no regression, error or run left out. */
  passed: z.boolean(),
  /** Set if it did not pass although nothing failed: runs ended in an error, or were never made. */
  undecided: z.optional(z.boolean()),
  conclusion: line(500),
  triggers: scoreSchema,
  cases: scoreSchema,
  withSkill: z.nullable(sideSchema),
  baseline: z.nullable(sideSchema),
  difference: z.nullable(estimateSchema),
  /** `unclear` if the interval of the difference holds zero. */
  effect: z.nullable(z.enum(['better', 'worse', 'unclear'])),
  /** Assertions that the baseline passes and the skill fails. */
  regressions: tally,
  /** Runs that failed, timed out or could not be graded. They count as neither a pass nor a fail. */
  errors: tally,
});

/** What is kept of an evaluation for a team: figures, and no prompt or output. */
export const evaluationRecordSchema = z.object({
  /** The agent's id. */
  agent: line(64),
  model: z.nullable(line(200)),
  /** The digest of the version that it was compared with, or `null` for no skill. */
  against: z.nullable(line(80)),
  repeat: tally,
  ranAt: time,
  summary: evaluationSummarySchema,
});

/** The figures are their sender's word: the server runs nothing. */
const attachedSchema = z.extend(evaluationRecordSchema, { ranBy: personSchema });

const oneVersion = z.object({ name: z.string(), version: wholeNumber(1) });

/** An evaluation belongs to a digest, so it shows on every version of the skill that has those files. */
export const evaluationRoutes = defineRoutes({
  listEvaluations: {
    method: 'GET',
    path: '/api/v1/directory/skills/:name/versions/:version/evaluations',
    access: 'directory',
    summary: "List the evaluations of a version's files, last attached first",
    params: oneVersion,
    query: pagingQuery,
    response: page(attachedSchema),
    errors: ['410 revoked'],
  },
  /** It takes the place of the caller's earlier one for that agent and model. `wrong_digest` if the version has other files. */
  attachEvaluation: {
    method: 'POST',
    path: '/api/v1/directory/skills/:name/versions/:version/evaluations',
    access: 'member',
    summary: 'Attach the figures of an evaluation that you ran',
    params: oneVersion,
    body: z.strictObject({ digest: line(80), evaluation: evaluationRecordSchema }),
    response: attachedSchema,
    errors: ['409 wrong_digest', '409 too_many', '410 purged'],
  },
});

export type AttachedEvaluation = z.infer<typeof attachedSchema>;
export type Estimate = z.infer<typeof estimateSchema>;
export type SideSummary = z.infer<typeof sideSchema>;
export type EvaluationSummary = z.infer<typeof evaluationSummarySchema>;
export type EvaluationRecord = z.infer<typeof evaluationRecordSchema>;
