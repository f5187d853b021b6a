import { SkillmoatError, usageError } from '../error.ts';
import { confirm } from './terminal/ask.ts';
import { tell } from './terminal/output.ts';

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
