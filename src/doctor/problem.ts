import { SkillmoatError } from '../error.ts';
import { shortPath } from '../files/short-path.ts';
import type { Context } from '../settings/context.ts';
import { shellWord } from '../text/wording.ts';

export interface Problem {
  /** Stable, such as `broken-link`. */
  code: string;
  /** An `error` stops a skill or a protection from working. A `note` may well be what the user wants. */
  level: 'error' | 'warning' | 'note';
  message: string;
  /** The folder or file in question. */
  path?: string;
  /** The command that mends it or, where only a person can, what to do. */
  fix: string;
  /** Set if mending it can lose nothing and approves nothing. Problems may share one repair. */
  repair?: () => unknown;
}

/** A file that stops a check, such as a broken lock or policy, is itself the problem. The other checks go on. */
export async function orItsError(check: Promise<Problem[]>): Promise<Problem[]> {
  try {
    return await check;
  } catch (error) {
    if (!(error instanceof SkillmoatError)) throw error;
    return [
      {
        code: error.code.replaceAll('_', '-'),
        level: 'error',
        message: error.message,
        fix: error.hint ?? 'mend that file',
      },
    ];
  }
}

/** A path as one word of a command that is typed in the working folder. */
export function pathWord(context: Context, path: string): string {
  const short = shortPath(context, path);
  return short.startsWith('~/') ? `~/${shellWord(short.slice(2))}` : shellWord(short.replace(/^-/, './-'));
}
