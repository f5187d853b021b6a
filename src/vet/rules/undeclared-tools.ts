import { toolForCommand } from '../../grant/tools/lists-command.ts';
import { permitsCommand } from '../../grant/tools/permits-command.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { sortedUnique } from '../../text/order.ts';
import { listSome } from '../../text/wording.ts';
import type { CodeAnalysis } from '../code-unit.ts';
import type { Evidence } from '../evidence.ts';
import { defineRule } from './rule.ts';
import { toolsInProse } from './tools-in-prose.ts';

export const undeclaredTools = defineRule('undeclared-tools', 'notice', {
  title: 'The skill needs more than `allowed-tools` declares',
  why: "With the guard on, the skill's own instructions would be asked about.",
  advice: 'Add the entries with `skillmoat grant`, or ask the author to declare them.',
});

const mostCommands = 2000;
/** SKILL.md and the pages beside it, apart from those that are written for people. */
const instructionPage = /(^|\/)(?!readme|changelog|contributing|install)[^/]*\.md$/i;

/** The entries that `allowed-tools` lacks for what the instructions do. Its scripts, and what they run, need none. */
export function checkDeclaredTools(
  evidence: Evidence,
  allowed: readonly string[],
  commands: CodeAnalysis['commands'],
  manifestText: string,
): string[] {
  const seen = evidence.capabilities();
  const scripts = seen.filter(({ kind }) => kind === 'script').map(({ value }) => value);
  const programs = new Set(seen.filter(({ kind }) => kind === 'command').map(({ value }) => value));
  const lacking = commands
    .filter(({ unit }) => instructionPage.test(unit.file) && unit.origin !== 'autorun')
    .slice(0, mostCommands)
    .filter(({ words }) => {
      const ownScript = words.slice(0, 3).some((word) => scripts.some((script) => word.endsWith(script)));
      const isProgram = ownScript || programs.has(words[0]?.split('/').at(-1) ?? '');
      return isProgram && !(ownScript && allowed.length > 0) && !permitsCommand(allowed, words);
    });
  const needs = [
    ...lacking.map(({ words, unit: { file }, line }) => ({ tool: toolForCommand(words), file, line })),
    ...toolsInProse(manifestText, allowed).map((need) => ({ ...need, file: manifestName })),
  ];
  const tools = sortedUnique(needs.map(({ tool }) => tool));
  if (needs[0]) evidence.find(undeclaredTools, needs[0], `also needs ${listSome(tools, 5)}`);
  return tools;
}
