import type { Frontend } from '../flow/frame.ts';
import { placeholder } from '../flow/holes.ts';
import shell from './shell/frontend.ts';

const continuedLine = /(?<!\\)\n/;
const assignment = /^(?:export |override )?([\w.-]+)[ \t]*([:?+!]{0,3})=[ \t]*([^]*)/;
const recipe = /^(?:[ \t]+|[^\s#][^:=\n]{0,200}:[^;=\n]{0,200};)[ \t]*[@+-]*([^]*)/;
const references =
  /\$\$|\$\(shell |\$[({]([A-Za-z_]\w*)[)}]|\{\{ ?(\w+) ?\}\}|\$\((?:call|if|foreach|[a-z-]+) |\$[@<^*?]/g;
const instruction = /^\s*(?:(RUN|CMD|ENTRYPOINT)(?: +--\S+)*|ENV|ARG) +([^]*)/i;
/** What a build does inside its container matters outside only where it reaches the network or hides something. */
const leavesContainer = /:\/\/|\/dev\/tcp|base64|\b(?:nc|ncat|socat|scp) /;

/** A file whose commands are shell. `toShell` rewrites one logical line, and keeps its line breaks or gives nothing. */
function shellIn(toShell: (line: string) => string | undefined): Frontend {
  return {
    follow(at, text, isExample) {
      const lines = text.split(continuedLine).map((line) => toShell(line) ?? line.replace(/[^\n]+/g, ''));
      return shell.follow({ ...at, language: 'shell' }, lines.join('\n'), isExample);
    },
  };
}

/** Makefiles and justfiles. */
export const make = shellIn((line) => {
  const [, name, operator, value = ''] = assignment.exec(line) ?? [];
  const variable = name?.replace(/\W/g, '_');
  if (operator === '!') return `${variable}=$(${expand(value)})`;
  if (name)
    return `${variable}="${expand(value.replace(/^(["'])(.*)\1$/, '$2').replace(/^[^$]*$/, (plain) => plain.replace(/["`]/g, '')))}"`;
  const command = recipe.exec(line)?.[1] ?? (line.startsWith('$(shell ') ? line : undefined);
  return command === undefined ? undefined : expand(command);
});

export const dockerfile = shellIn((line) => {
  const [, runs, rest = ''] = instruction.exec(line) ?? [];
  if (!leavesContainer.test(rest)) return undefined;
  if (!runs) return `export ${rest.replace(/^(\w+) +/, '$1=')}`;
  return rest.startsWith('[') ? rest.replace(/^\[|\]\s*$|(?<="),/g, ' ') : rest;
});

/** Make's references, as a shell would write them. A function's arguments stay, for the `$(shell …)` among them. */
function expand(text: string): string {
  return text.replace(references, (all, name, just) => {
    if (name ?? just) return name === 'MAKE' ? 'make' : `\${${name ?? just}}`;
    return all === '$$' ? '$' : all === '$(shell ' ? '$(' : all.startsWith('$(') ? '$(echo ' : placeholder;
  });
}
