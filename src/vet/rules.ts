import * as registry from './rules/registry.ts';
import type { Rule } from './rules/rule.ts';

/** Every rule, by its stable id. */
export const rules: Record<string, Rule> = Object.fromEntries(Object.values(registry).map((rule) => [rule.id, rule]));

/** @example titleInSentence('secret-to-host') // 'a secret is sent to a host' */
export function titleInSentence(rule: string): string {
  return (rules[rule]?.title ?? rule).replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase());
}
