import { shellWord } from '../text/wording.ts';
import type { Scope } from './scope.ts';

/**
 * A command to suggest for the skills of a scope.
 * @example scopedCommand('global', 'remove', 'my notes') // "skillmoat remove 'my notes' -g"
 */
export function scopedCommand(kind: Scope['kind'], ...words: string[]): string {
  return ['skillmoat', ...words, ...(kind === 'global' ? ['-g'] : [])].map(shellWord).join(' ');
}
