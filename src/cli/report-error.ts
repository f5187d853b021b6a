import { messageOf, SkillmoatError } from '../error.ts';
import { maskSecrets } from '../text/mask-secrets.ts';
import { tell } from './terminal/output.ts';
import { style } from './terminal/style.ts';

const exitCodes = { failed: 1, usage: 2, refused: 3 };

const systemHints: Record<string, string> = {
  ENOSPC: 'the disk is full; free some space and run the command again',
  EDQUOT: 'your disk quota is used up; free some space and run the command again',
  EACCES: 'make that path readable and writable for your user, then run the command again',
  EPERM: 'make that path readable and writable for your user, then run the command again',
  EROFS: 'that path is on a read-only disk',
};

/** Prints `error:` and `hint:` lines and returns the exit code. `SKILLMOAT_DEBUG` adds the stack. */
export function reportError(error: unknown): number {
  const known = error instanceof SkillmoatError;
  const hint = known ? error.hint : systemHints[String((error as { code?: string } | undefined)?.code)];
  tell(`${style.red('error:')} ${maskSecrets(messageOf(error))}`);
  if (hint) tell(`${style.cyan('hint:')} ${hint}`);
  if (process.env.SKILLMOAT_DEBUG && error instanceof Error) tell(maskSecrets(error.stack ?? ''));
  return known ? exitCodes[error.kind] : 1;
}
