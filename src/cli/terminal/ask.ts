import { SkillmoatError, usageError } from '../../error.ts';
import { showProgress, tell } from './output.ts';
import { render, wantsColour } from './style.ts';

type Prompts = typeof import('@clack/prompts');

/**
 * Shows a prompt on standard error. Ctrl-C and Escape end the command. Pass any text from a skill through `oneLine`.
 *
 * @example await ask((prompts, output) => prompts.text({ message: 'Arguments', output }));
 */
export async function ask<T>(
  prompt: (prompts: Prompts, output: NodeJS.WriteStream) => Promise<T | symbol>,
): Promise<T> {
  const prompts = await import('@clack/prompts');
  showProgress(undefined);
  const answer = await prompt(prompts, process.stderr);
  if (prompts.isCancel(answer)) throw new SkillmoatError('cancelled', 'cancelled; nothing was changed');
  return answer as T;
}

export function confirm(question: string, initialValue = false): Promise<boolean> {
  return ask<boolean>((prompts, output) =>
    prompts.confirm({ message: render(question, wantsColour(output)), initialValue, output }),
  );
}

interface Step {
  /** Completes "pass -y to ...". */
  action: string;
  preview?: string;
  /** Whether Enter agrees. */
  expected?: boolean;
}

/** Shows what is about to leave this machine or be deleted, and throws unless `-y` or the person agrees. */
export async function confirmStep(
  { flags, interactive }: { flags: { yes: boolean }; interactive: boolean },
  { action, preview, expected = true }: Step,
): Promise<void> {
  if (flags.yes) return;
  if (preview) tell(preview);
  if (!interactive) throw usageError('there is no terminal to ask on', `pass -y to ${action}`);
  if (!(await confirm(`${action[0]!.toUpperCase()}${action.slice(1)}?`, expected)))
    throw new SkillmoatError('cancelled', 'cancelled; nothing was changed');
}
