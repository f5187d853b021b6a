import { maskSecrets } from './text/mask-secrets.ts';

/** `failed` exits 1, `usage` 2 and `refused` (by a verdict, grant or policy) 3. */
export type ErrorKind = 'failed' | 'usage' | 'refused';

export interface ErrorDetails {
  kind?: ErrorKind;
  /** What mends it, as a command where there is one. */
  hint?: string;
  cause?: unknown;
}

/**
 * The one error that Skillmoat throws on purpose. `code` is stable; credentials in the texts are masked.
 *
 * @example throw new SkillmoatError('skill_not_found', `no skill is named ${name}`, { hint: 'run `skillmoat list`' });
 */
export class SkillmoatError extends Error {
  override readonly name = 'SkillmoatError';
  readonly code: string;
  readonly kind: ErrorKind;
  readonly hint: string | undefined;

  constructor(code: string, message: string, { kind = 'failed', hint, cause }: ErrorDetails = {}) {
    super(maskSecrets(message), { cause });
    this.code = code;
    this.kind = kind;
    this.hint = hint && maskSecrets(hint);
  }
}

export function usageError(message: string, hint?: string): SkillmoatError {
  return new SkillmoatError('usage', message, { kind: 'usage', hint });
}

/** Whether a system error or a `SkillmoatError` has one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): error is Error & { code: string } {
  return typeof error === 'object' && error !== null && 'code' in error && codes.includes(String(error.code));
}

/** Whether an error is one of ours or a write that is not permitted, as opposed to a bug. */
export function isExpected(error: unknown): error is Error & { code: string } {
  return error instanceof SkillmoatError || hasCode(error, 'EACCES', 'EPERM', 'EROFS');
}

/** The action's result, or `undefined` if it throws one of these codes. */
export function unless<T>(codes: string[], action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}

/** For a promise's `catch`: turns an error with one of these codes into `undefined`. */
export function ignoring(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
