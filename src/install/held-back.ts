import type { SkillmoatError } from '../error.ts';

/** Why one skill stays out while the others of a whole source, or of a whole update, go ahead. */
export interface HeldBack {
  /** The code of the error that naming this skill would have raised, such as `not_approved` or `name_taken`. */
  code: string;
  /** The flag that lets it go ahead, if there is one. */
  flag?: 'accept' | 'force' | 'discard';
}

export interface Trouble extends HeldBack {
  reason: string;
  /** The titles of the rules that its findings come from, by their ids. */
  ruleTitles?: Record<string, string>;
}

export function troubleOf({ code, message, hint }: SkillmoatError): Trouble {
  return { code, reason: hint ? `${message}; ${hint}` : message };
}
