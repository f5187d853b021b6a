import { diff } from '../../install/commands/update.ts';
import { oneLine } from '../../text/printable.ts';
import { defineCommand } from '../command.ts';
import { json, offline } from '../options.ts';
import { outcomesView } from '../views/outcomes.ts';
import { shownPatchView } from '../views/patch.ts';
import { reviewView } from '../views/review.ts';
import { updateOptions } from './update.ts';

export const command = defineCommand({
  usage: '[NAME...]',
  details: 'Shows capabilities first, then findings, then the text, and the patch of each skill that has one.',
  options: { ...updateOptions, offline, json },
  run: ({ context, args, flags }) => diff(context, { ...flags, skills: args }),
  view: ({ reviews, others, withoutPatch, patches }, { context }) =>
    [
      ...reviews.map((review) => reviewView(review, { mostPatchLines: Infinity })),
      ...withoutPatch.map(
        (review) =>
          `Without its patch, the update of ${oneLine(review.name)} would be:\n\n${reviewView(review, { mostPatchLines: Infinity })}`,
      ),
      ...patches
        .filter(({ name }) => !reviews.some((review) => review.name === name && review.patch))
        .map((patch) => shownPatchView(patch.name, patch, Infinity)),
      (others.length > 0 || reviews.length === 0) && outcomesView(others, { context, flags: {} }),
    ]
      .filter(Boolean)
      .join('\n\n'),
  json: ({ reviews, others, withoutPatch, patches }) => [
    ...reviews.map(({ name, origin, report, changes, need, refusals, patch }) => ({
      name,
      status: 'update',
      ...origin,
      digest: report.digest,
      verdict: report.verdict,
      need,
      refusals,
      patch: patch?.file,
      patchFiles: patch?.files,
      ...changes,
    })),
    ...others.map((other) => ({
      ...other,
      withoutPatch: withoutPatch.find(({ name }) => name === other.name)?.changes,
      patchFiles: patches.find(({ name, scope }) => name === other.name && scope === other.scope)?.files,
    })),
  ],
  exitCode: ({ others }) => (others.some(({ status }) => status === 'failed') ? 1 : 0),
});
