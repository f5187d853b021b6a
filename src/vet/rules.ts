import { codeRules } from './code/rules.ts';
import { contentRules } from './content-rules.ts';
import type { Rule } from './report.ts';

/** Every rule, by its stable id. */
export const rules: Record<string, Rule> = { ...contentRules, ...codeRules };
