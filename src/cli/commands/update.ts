import { usageError } from '../../error.ts';
import { recursively } from '../../install/commands/recursive.ts';
import { update } from '../../install/commands/update.ts';
import { defineCommand, type Flags, type Invocation, type Options } from '../command.ts';
import { consentOf, consentOptions } from '../consent.ts';
import { recursive, scopeOptions } from '../options.ts';
import { tell } from '../terminal/output.ts';
import { trialOptions, trialOptionsOf } from '../trial-options.ts';
import { byProject } from '../views/by-project.ts';
import { heldBackHint, outcomesExitCode, outcomesJson, outcomesView } from '../views/outcomes.ts';

export const updateOptions = {
  ...scopeOptions,
  latest: { type: 'switch', help: 'Move skills that are pinned to a tag to the newest tag' },
  exclude: { type: 'list', value: 'NAME', help: 'Skills to leave out' },
} as const satisfies Options;

export const command = defineCommand({
  usage: '[NAME...]',
  details:
    'A wider grant needs --accept. A commit pin stays, and a moved tag is reported, not followed. With no NAME, what may go ahead does. Exits 3 if a skill was held back, and 1 if one was skipped for another reason.',
  options: {
    ...updateOptions,
    recursive,
    merge: { type: 'switch', help: 'Merge local edits with the update' },
    eval: {
      type: 'switch',
      help: "Run each skill's tests on both versions, and keep the old one if the new does worse",
    },
    ...trialOptions,
    ...consentOptions,
  },
  run: async (invocation) =>
    recursively(update)(invocation.context, {
      ...invocation.flags,
      ...(await consentOf(invocation)),
      skills: invocation.args,
      testUpdate: await updateTestOf(invocation),
    }),
  view: byProject(outcomesView),
  json: outcomesJson,
  after: async (outcomes) => tell(heldBackHint(outcomes)),
  exitCode: outcomesExitCode,
});

async function updateTestOf({
  context,
  flags,
  interactive,
}: Omit<Invocation, 'flags'> & { flags: Flags<typeof trialOptions> & { eval: boolean; dryRun: boolean } }) {
  if (!flags.eval) {
    if ([flags.agent, flags.model, flags.repeat, flags.maxCost].some((value) => value !== undefined))
      throw usageError('--agent, --model, --repeat and --max-cost go only with --eval');
    return undefined;
  }
  if (flags.dryRun) throw usageError('--eval runs the new version, so it cannot go with --dry-run');
  const [{ updateTester }, { evaluationView }] = await Promise.all([
    import('../../eval/test-update.ts'),
    import('../views/evaluation.ts'),
  ]);
  return updateTester(context, {
    ...trialOptionsOf(flags, interactive),
    onEvaluation: (evaluation) => tell(`${evaluationView(evaluation, context)}\n`),
  });
}
