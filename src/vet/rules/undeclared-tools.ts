import { permitsCommand, toolForCommand } from '../../grant/tools/permits-command.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { sortedUnique } from '../../text/order.ts';
import { listSome } from '../../text/wording.ts';
import type { CodeAnalysis } from '../code-unit.ts';
import type { Evidence } from '../evidence.ts';
import { defineRule } from './rule.ts';

export const undeclaredTools = defineRule('undeclared-tools', 'notice', {
  title: 'The skill needs more than `allowed-tools` declares',
  why: "With the guard on, the skill's own instructions would be denied.",
  advice: 'Add the entries with `skillmoat grant`, or ask the author to declare them.',
});

const mostCommands = 2000;

/** The entries that `allowed-tools` lacks for the commands in SKILL.md itself. What its scripts run needs none. */
export function checkDeclaredTools(
  evidence: Evidence,
  allowed: readonly string[],
  commands: CodeAnalysis['commands'],
): string[] {
  const seen = evidence.capabilities();
  const scripts = seen.filter(({ kind }) => kind === 'script').map(({ value }) => value);
  const programs = new Set(seen.filter(({ kind }) => kind === 'command').map(({ value }) => value));
  const lacking = commands
    .filter(({ unit }) => unit.file === manifestName && unit.origin !== 'autorun')
    .slice(0, mostCommands)
    .filter(({ words }) => {
      const ownScript = words.slice(0, 3).some((word) => scripts.some((script) => word.endsWith(script)));
      const isProgram = ownScript || programs.has(words[0]?.split('/').at(-1) ?? '');
      return isProgram && !permitsCommand(allowed, words, { ownScript });
    });
  const tools = sortedUnique(lacking.map(({ words }) => toolForCommand(words)));
  if (lacking[0])
    evidence.find(undeclaredTools, { file: manifestName, line: lacking[0].line }, `also needs ${listSome(tools, 5)}`);
  return tools;
}
