import * as z from 'zod/mini';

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

export const evaluationSummarySchema = z.object({
  /** Every expectation was met, with no regression, error or run left out. */
  passed: z.boolean(),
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
  ranAt: z.iso.datetime(),
  summary: evaluationSummarySchema,
});

export type Estimate = z.infer<typeof estimateSchema>;
export type SideSummary = z.infer<typeof sideSchema>;
export type EvaluationSummary = z.infer<typeof evaluationSummarySchema>;
export type EvaluationRecord = z.infer<typeof evaluationRecordSchema>;
