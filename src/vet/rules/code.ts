import { defineRule } from './rule.ts';

export const codeTooComplex = defineRule('code-too-complex', 'incomplete', {
  title: 'Code could not be followed to its end',
  why: 'It is nested too deeply or is too large for the analysis, so part of it got only a text pass.',
  advice: 'Read the file yourself, or ask the author for plain source.',
});

export const elevatedCommand = defineRule('elevated-command', 'notice', {
  title: 'A command runs as root',
  why: 'It can change anything on the machine.',
  advice: 'Check that the command needs that.',
});

export const unpinnedInstall = defineRule('unpinned-install', 'notice', {
  title: 'A package is installed without a version',
  why: 'The newest release is installed, whatever it holds by then.',
  advice: 'Install a version that you trust first, or ask the author to pin one.',
});

export type CodeRule = string;
