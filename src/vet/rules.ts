import { contentRules } from './content-rules.ts';
import type { Rule } from './report.ts';
import { codeRules } from './rules/code.ts';

/** Every rule, by its stable id. */
export const rules: Record<string, Rule> = { ...contentRules, ...codeRules };
