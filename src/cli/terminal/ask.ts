import { SkillmoatError } from '../../error.ts';
import { showProgress } from './output.ts';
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
