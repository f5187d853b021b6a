import { isExample } from '../code-unit.ts';
import type { Frame } from '../flow/frame.ts';
import { placeholder } from '../flow/holes.ts';
import { defineRule } from './rule.ts';

export const argumentToShell = defineRule('argument-to-shell', 'consent', {
  title: "A script's argument reaches a shell unquoted",
  why: 'An argument such as a file name can then run commands, and an agent often takes arguments from untrusted text.',
  advice: 'Ask the author to pass arguments as a list, or to quote them.',
});

export const dynamicCode = defineRule('dynamic-code', 'notice', {
  title: 'A command or code is built at run time',
  why: 'The scan cannot tell what will run, and a value inside it may be able to inject commands.',
  advice: 'Check where the values come from.',
});

export function checkInjection(at: Frame, command: string): void {
  const { ledger } = at.skill;
  // A script that is given a whole command to run has nothing to inject into.
  const isRunner = at.holes.find(command.trim()[0] ?? '', 'argument');
  if (at.holes.find(command, 'argument') && !isExample(at.unit) && !isRunner)
    ledger.finding(
      at,
      argumentToShell,
      `An argument of the script becomes part of the shell command ${command.slice(0, 200)}`,
    );
  else if (command.trim().length > 1 && !command.includes(placeholder))
    ledger.finding(at, dynamicCode, `Builds the shell command ${command.slice(0, 200)}`);
}
