import type { ToolCall } from '../../agents/hook-events.ts';
import { adapters } from '../../agents/registry.ts';
import { baseName } from '../../programs/shell/word.ts';
import { terminalDevice, typesIntoTerminal } from '../../programs/terminal-input.ts';
import { skillmoatArguments } from './own-commands.ts';
import type { ShellLine } from './shell-line.ts';

const onlyInforms = /^(--version|-V|-v|--help|-h)$/;
const quoting = /["'`^\\]/g;

/** Whether a call could put one of these codes, which the model has seen, before an agent as if the user had typed it. */
export function mayTypeCode(call: ToolCall, line: ShellLine | undefined, codes: readonly string[]): boolean {
  const text = JSON.stringify(call).replace(quoting, '').toLowerCase();
  if (codes.some((code) => text.includes(code))) return true;
  return (line?.steps ?? []).some(({ command, effects, act }) => {
    const words = command.words.map(({ value }) => value);
    const startsAgent = adapters.some(({ program }) =>
      [words[0] ?? '', ...(act?.programs ?? [])].some((word) => baseName(word) === program),
    );
    return (
      (startsAgent && !onlyInforms.test(words[1] ?? '')) ||
      typesIntoTerminal(words) ||
      skillmoatArguments(words)?.includes('attach') ||
      effects.writes.some((path) => terminalDevice.test(path))
    );
  });
}
