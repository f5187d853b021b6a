import { usageError } from '../../error.ts';
import { evaluate, forecastEvaluation } from '../../eval/evaluate.ts';
import { evalDefaults } from '../../eval/options.ts';
import { permissionModes } from '../../protocol/run.ts';
import { defineCommand } from '../command.ts';
import { consentOf, consentOptions } from '../consent.ts';
import { trialOptions, trialOptionsOf } from '../trial-options.ts';
import { evaluationView } from '../views/evaluation.ts';
import { forecastView } from '../views/forecast.ts';

const { accept, force, grantNeeded, offline, json } = consentOptions;

export const command = defineCommand({
  usage: '[SKILL|PATH|SOURCE]',
  details:
    "Runs the tests in the skill's evals/ folder in a real agent, each in a fresh folder and under the guard.\n" +
    'It exits 1 on a failed expectation, a regression or an error. After Ctrl-C, the same command goes on.',
  options: {
    triggers: { type: 'switch', help: 'Only check when the skill loads' },
    cases: { type: 'switch', help: 'Only compare the work with and without it' },
    catalog: { type: 'switch', help: 'Try the triggers among the skills that the agent loads here' },
    against: { type: 'text', value: 'SKILL|PATH|SOURCE', help: 'Compare with this version, and not with no skill' },
    skill: { type: 'text', short: 's', value: 'NAME', help: 'The skill, where the source has several' },
    ...trialOptions,
    graderModel: { type: 'text', value: 'NAME', help: 'The model that grades sentences (default: that of the runs)' },
    parallel: { type: 'number', value: 'N', help: `Runs at a time (default: ${evalDefaults.parallel})` },
    timeout: { type: 'number', value: 'MINUTES', help: `For each run (default: ${evalDefaults.timeoutMinutes})` },
    permissionMode: { type: 'text', value: 'MODE', choices: permissionModes, help: 'As for `run`' },
    fresh: { type: 'switch', help: 'Reuse no earlier run' },
    output: { type: 'text', short: 'o', value: 'DIR', help: 'Write the results to this new folder' },
    dryRun: { type: 'switch', help: 'Show the number of runs and the estimate, and run nothing' },
    accept,
    force,
    grantNeeded,
    offline,
    json,
  },
  async run({ context, args, flags, interactive }) {
    if (flags.triggers && flags.against) throw usageError('--against compares cases, so it cannot go with --triggers');
    return (flags.dryRun ? forecastEvaluation : evaluate)(context, {
      ...flags,
      ...trialOptionsOf(flags, interactive),
      ...(await consentOf({ context, flags: { ...flags, dryRun: false }, interactive }, 'evaluate')),
      target: args[0],
      only: flags.triggers === flags.cases ? undefined : flags.triggers ? 'triggers' : 'cases',
      timeoutMinutes: flags.timeout,
    });
  },
  view: (result, { context, flags }) =>
    'summary' in result ? evaluationView(result, context, flags.fresh) : forecastView(result),
  exitCode: (result) => ('summary' in result && !result.summary.passed ? 1 : 0),
});
