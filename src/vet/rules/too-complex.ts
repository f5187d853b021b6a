import { defineRule } from './rule.ts';

export const codeTooComplex = defineRule('code-too-complex', 'incomplete', {
  title: 'Code could not be followed to its end',
  why: 'It is nested too deeply or is too large for the analysis, so part of it got only a text pass.',
  advice: 'Read the file yourself, or ask the author for plain source.',
});
