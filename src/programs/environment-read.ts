import { argvOf, printsEnvironment, textFedTo, variablesPrintedBy } from './feeders.ts';
import { variablesInCode } from './inline-code.ts';
import { codeRunBy } from './interpreters.ts';
import type { Command, Script } from './shell/command.ts';
import { comesFromEnvironment, isEnvironmentCapability, variablesAmong } from './variables-read.ts';

/** The `env` capabilities that a shell text uses: each variable's name, and `*` for the whole environment. */
export function environmentReadBy({ commands, expansions }: Script): string[] {
  const assignments = commands.flatMap((command) => command.assignments);
  const own = new Set(assignments.map(({ name }) => name));
  const words = [
    ...commands.flatMap((command) => [...command.words, ...command.redirects.map(({ word }) => word)]),
    ...assignments.flatMap(({ values }) => values),
  ];
  const inShell = [
    ...variablesAmong([...expansions, ...words.flatMap((word) => word.expansions)]).map(({ name }) => name),
    ...commands.flatMap(variablesPrintedBy),
  ].filter((name) => comesFromEnvironment(name, own.has(name)));
  const named = [...inShell, ...commands.flatMap(readByInlineCode)].filter(isEnvironmentCapability);
  const printsAll = commands.some(
    (command) => !command.wraps && command.assignments.length === 0 && printsEnvironment(argvOf(command)),
  );
  return [...new Set(printsAll ? [...named, '*'] : named)];
}

function readByInlineCode(command: Command): string[] {
  const run = command.wraps ? undefined : codeRunBy(argvOf(command));
  return run?.from === 'inline' || run?.from === 'stdin' ? variablesInCode(run.value || textFedTo(command)) : [];
}
