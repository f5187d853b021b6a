import * as registry from './rules/registry.ts';
import type { Rule } from './rules/rule.ts';

/** The text of every rule, by its stable id. The build leaves the matchers out of this, so that it loads no scanner. */
export const rules: Record<string, Omit<Rule, 'match' | 'asked'>> = Object.fromEntries(
  Object.values(registry).map((rule) => [rule.id, rule]),
);
