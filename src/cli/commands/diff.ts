import { diff } from '../../install/commands/update.ts';
import { defineCommand } from '../command.ts';
import { json, offline } from '../options.ts';
import { outcomesView } from '../views/outcomes.ts';
import { reviewView } from '../views/review.ts';
import { updateOptions } from './update.ts';

export const command = defineCommand({
  usage: '[NAME...]',
  details: 'Shows capabilities first, then findings, then the text.',
  arity: [0, Infinity],
  options: { ...updateOptions, offline, json },
  run: ({ context, args, flags }) => diff(context, { ...flags, skills: args }),
  view: ({ reviews, others }, { context }) =>
    [
      ...reviews.map((review) => reviewView(review, { mostPatchLines: Infinity })),
      (others.length > 0 || reviews.length === 0) && outcomesView(others, { context, flags: {} }),
    ]
      .filter(Boolean)
      .join('\n\n'),
  json: ({ reviews, others }) => [
    ...reviews.map(({ name, origin, report, changes, need, refusals }) => ({
      name,
      status: 'update',
      ...origin,
      digest: report.digest,
      verdict: report.verdict,
      need,
      refusals,
      ...changes,
    })),
    ...others,
  ],
  exitCode: ({ others }) => (others.some(({ status }) => status === 'failed') ? 1 : 0),
});
