import { programName } from '../../programs/shell/word.ts';
import { matchesWildcard } from '../../text/wildcard.ts';
import type { ToolRule } from './tool-rule.ts';

export interface CommandOptions {
  /** Whether the command runs one of the skill's own scripts, which is what `run_script` permits. */
  ownScript?: boolean;
}

/** Whether one of the rules names the command. */
export function listsCommand(
  rules: readonly ToolRule[],
  [program = '', ...args]: readonly string[],
  { ownScript = false }: CommandOptions = {},
): boolean {
  const lines = [...new Set([program, programName(program)])].map((name) => plainSpelling([name, ...args].join(' ')));
  return rules.some((rule) => {
    if (rule.kind !== 'shell') return rule.kind === 'any' || (rule.kind === 'scripts' && ownScript);
    const { pattern } = rule;
    return pattern === undefined || lines.some((line) => fitsPattern(pattern, line));
  });
}

/**
 * The narrowest entry that a person would write to permit a command.
 *
 * @example toolForCommand(['git', 'log', '-5']) // 'Bash(git log:*)'
 */
export function toolForCommand([program = '', first = '', second = '']: readonly string[]): string {
  const name = programName(program);
  const isWord = (word: string) => /^[\w@.][\w@./-]*$/.test(word);
  if (/^python[\d.]*$/.test(name) && first === '-m' && isWord(second)) return `Bash(${name} -m ${second}:*)`;
  return takesSubcommand.test(name) && isWord(first) ? `Bash(${name} ${first}:*)` : `Bash(${name}:*)`;
}

const takesSubcommand =
  /^(git|gh|npm|npx|pnpm|yarn|bun|bunx|deno|uv|uvx|pip3?|cargo|go|docker|kubectl|helm|terraform|aws|az|gcloud|dotnet|brew|apt(-get)?|python[\d.]*|node|bash|sh|ruby)$/;

/** As in Claude Code, a closing `:*` or ` *` stands for any further words, and any other `*` for any text. */
function fitsPattern(pattern: string, line: string): boolean {
  const plain = plainSpelling(pattern);
  const prefix = /^(.*)[: ]\*$/s.exec(plain)?.[1];
  if (prefix === undefined) return matchesWildcard(plain, line);
  return [prefix, `${prefix} *`, plain, ...(prefix.endsWith('/') ? [`${prefix}*`] : [])].some((form) =>
    matchesWildcard(form, line),
  );
}

/** Quotes and braces round a variable change nothing about which command is meant. */
function plainSpelling(text: string): string {
  return text.replace(/["']/g, '').replace(/\$\{(\w+)\}/g, '$$$1');
}
