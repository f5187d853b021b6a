import { SkillmoatError, usageError } from '../../error.ts';
import { findProgram } from '../../files/find-program.ts';
import { assertSignedIn } from '../../git/gh.ts';
import { originRepository } from '../../git/github-repository.ts';
import { runCaps, type RunOutput } from '../../protocol/run.ts';
import type { Context } from '../../settings/context.ts';
import { argumentHintOf, checkArguments, describeInputs } from '../../skill/manifest/arguments.ts';
import { count } from '../../text/wording.ts';
import { checkLimits } from '../limits.ts';
import { missingTmux } from '../tmux.ts';
import type { ChosenSkill } from './choose-skills.ts';
import type { RunOptions } from './options.ts';

export function checkOptions({ skill, persona, arguments: text = '', maxCostUsd }: RunOptions, minutes: number): void {
  if (skill === undefined && !text.trim())
    throw usageError(persona === undefined ? 'a run needs a skill or a task' : 'a persona needs a task');
  if (text.length > runCaps.argumentCharacters)
    throw usageError(`the arguments are longer than ${count(runCaps.argumentCharacters, 'character')}`);
  checkLimits(minutes, maxCostUsd);
}

/** The arguments, asked for if there are none, and their values by the skill's `input-schema`. */
export async function settleArguments(skill: ChosenSkill | undefined, options: RunOptions) {
  const inputSchema = skill?.manifest.inputSchema;
  const inputs = inputSchema && describeInputs(inputSchema);
  const hint = skill && argumentHintOf(skill.manifest);
  const text = options.arguments || (hint && (await options.askArguments?.(hint))) || '';
  const { values, problems } = checkArguments(inputSchema, text);
  if (problems.length === 0) return { text, values };
  throw new SkillmoatError('invalid_arguments', problems.join('; '), {
    kind: 'usage',
    hint: `${skill?.name} takes ${inputs}`,
  });
}

/** What would otherwise come to light only after the agent's work. */
export async function checkPrograms(context: Context, repository: string, output: RunOutput): Promise<void> {
  if (!findProgram(context.env, 'tmux')) throw missingTmux();
  if (output !== 'pr') return;
  const checkout = { cwd: repository, env: context.env };
  const origin = await originRepository(checkout);
  await assertSignedIn(checkout, origin);
  if (!origin && !context.env.GH_REPO)
    context.warn('origin is not on GitHub: the branch will be pushed, but gh may not be able to open a pull request');
}
