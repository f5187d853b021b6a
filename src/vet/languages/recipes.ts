import { continuedLine, makeLineAsShell } from '../../programs/makefile.ts';
import type { Frontend } from '../flow/frame.ts';
import { placeholder } from '../flow/holes.ts';
import shell from './shell/frontend.ts';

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
export const make = shellIn((line) => makeLineAsShell(line, placeholder));

export const dockerfile = shellIn((line) => {
  const [, runs, rest = ''] = instruction.exec(line) ?? [];
  if (!leavesContainer.test(rest)) return undefined;
  if (!runs) return `export ${rest.replace(/^(\w+) +/, '$1=')}`;
  return rest.startsWith('[') ? rest.replace(/^\[|\]\s*$|(?<="),/g, ' ') : rest;
});
