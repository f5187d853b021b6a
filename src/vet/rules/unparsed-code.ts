import { defineRule } from './rule.ts';

export const codeTooComplex = defineRule('code-too-complex', 'incomplete', {
  title: 'Code could not be followed to its end',
  why: 'It is nested too deeply or is too large for the analysis, so part of it got only a text pass.',
  advice: 'Read the file yourself, or ask the author for plain source.',
});

export const unparsedCode = defineRule('unparsed-code', 'notice', {
  title: 'Code got only a text pass',
  why: 'Without a parse, the scan knows calls only by the words in their names, and may have missed what the code does.',
  advice: 'Read the file. The guard asks before such a script first runs.',
});
