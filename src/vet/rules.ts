import * as registry from './rules/registry.ts';
import type { Rule } from './rules/rule.ts';

/** Every rule, by its stable id. */
export const rules: Record<string, Rule> = Object.fromEntries(Object.values(registry).map((rule) => [rule.id, rule]));
