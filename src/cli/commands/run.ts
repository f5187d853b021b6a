import { runtimeIds } from '../../agents/registry.ts';
import { findSkill } from '../../catalog/catalog.ts';
import { isFinal, permissionModes, runOutputs, runTimeouts } from '../../protocol/run.ts';
import { logLine } from '../../run/log.ts';
import type { RunOptions } from '../../run/plan/options.ts';
import { cancelRun, followRun, getRun } from '../../run/runs.ts';
import { startRun } from '../../run/start.ts';
import type { Context } from '../../settings/context.ts';
import { joinArguments } from '../../skill/manifest/arguments.ts';
import { slashCommandIn } from '../../skill/mentions.ts';
import { oneLine } from '../../text/printable.ts';
import { defineCommand } from '../command.ts';
import { json, offline } from '../options.ts';
import { ask, confirm } from '../terminal/ask.ts';
import { tell } from '../terminal/output.ts';
import { titleOf, viewApproval, viewLog, viewRun } from '../views/run.ts';

const prompts: Pick<RunOptions, 'approve' | 'askArguments'> = {
  approve(approval) {
    tell(viewApproval(approval));
    return confirm('Start the run?');
  },
  askArguments: (hint) =>
    ask<string>(({ text }, output) =>
      text({ message: 'Arguments', placeholder: oneLine(hint), defaultValue: '', output }),
    ),
};

export const command = defineCommand({
  usage: 'SKILL|TASK [ARGUMENTS...]',
  details:
    'A first argument with a space in it, or any with --persona, is a task. In a task or in arguments, @name loads that skill. Ctrl-C cancels the run; closing the terminal does not.',
  options: {
    persona: { type: 'text', value: 'SLUG', help: 'Give a task to the persona in .agents/SLUG/persona.md' },
    profile: { type: 'text', value: 'NAME', help: `${runtimeIds.join(', ')}, or a profile from your settings` },
    model: { type: 'text', value: 'NAME', help: 'opus, sonnet, haiku, fable or any other name' },
    output: { type: 'text', choices: runOutputs, help: 'Leave a report (the default) or a pull request' },
    base: { type: 'text', value: 'BRANCH', help: "The branch of origin to start from; by default origin's HEAD" },
    permissionMode: {
      type: 'text',
      value: 'MODE',
      choices: [...permissionModes, 'default'],
      help: `${permissionModes.join(', ')}; acceptEdits unless the project sets another`,
    },
    timeout: {
      type: 'number',
      value: 'MINUTES',
      help: `${runTimeouts.defaultMinutes} by default, ${runTimeouts.mostMinutes} at most`,
    },
    maxCost: { type: 'number', value: 'USD', help: 'Stop the run once it has cost this much' },
    detach: { type: 'switch', short: 'd', help: 'Return as soon as the run is queued' },
    accept: { type: 'switch', help: "Approve the skills' scripts for this run" },
    offline: { ...offline, help: 'Start from origin/BASE as it was last fetched' },
    json,
  },
  async run({ context, args, flags, interactive }) {
    const [skill, words] = (await isSkillName(context, args[0]!, flags.persona))
      ? [args[0]!.replace(/^\//, ''), args.slice(1)]
      : [undefined, args];
    const started = await startRun(context, {
      ...flags,
      ...(interactive && prompts),
      ...(flags.yes && { askArguments: undefined }),
      skill,
      // One word is the whole text, unless it is a single `key=value` whose quotes the shell took.
      arguments:
        skill && (words.length > 1 || /^[\w.-]+=[^="']*$/.test(words.join())) ? joinArguments(words) : words.join(' '),
      permissionMode: flags.permissionMode === 'default' ? 'manual' : flags.permissionMode,
      timeoutMinutes: flags.timeout,
      maxCostUsd: flags.maxCost,
    });
    if (flags.detach) return started;

    const cancel = () => void cancelRun(context, started.id);
    process.once('SIGINT', cancel);
    if (!flags.json) tell(`Run ${started.id} of ${oneLine(titleOf(started))}, on origin/${started.base}`);
    for await (const entries of followRun(context, started.id)) {
      const live = entries.filter(({ type }) => type !== 'result');
      if (live.length === 0) continue;
      if (flags.json) context.progress(logLine(live.at(-1)!));
      else tell(viewLog(live));
    }
    process.off('SIGINT', cancel);
    return getRun(context, started.id);
  },
  view: viewRun,
  exitCode: ({ status }) => (status === 'succeeded' || !isFinal(status) ? 0 : 1),
});

/** Whether the first argument names a skill, or starts a task. A skill's folder may have a space in its name. */
async function isSkillName(context: Context, word: string, persona: string | undefined): Promise<boolean> {
  if (slashCommandIn(word)?.rest === '') return true;
  if (persona !== undefined || word.startsWith('@')) return false;
  return !/\s/.test(word) || (await findSkill(context, word)) !== undefined;
}
