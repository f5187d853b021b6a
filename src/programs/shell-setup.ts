import type { Word } from './shell/command.ts';
import { hole, programName } from './shell/word.ts';

const printsSetup =
  /^(?:(?:py|rb|nod|go|j)env (?:init|virtualenv-init)|(?:fnm|opam) env|mise (?:activate|env)|brew shellenv|conda shell\.\w+ hook|(?:micro)?mamba shell hook)(?: (?:-[\w-]*|bash|zsh))*$|^ssh-agent(?: -s)?$/;

/** Whether a word is only the output of a version manager or the like, as in `eval "$(pyenv init -)"`. */
export function isShellSetup({ value, expansions: [expansion] }: Word): boolean {
  if (value !== hole || expansion?.kind !== 'output' || expansion.commands.length !== 1) return false;
  const { words, assignments } = expansion.commands[0]!;
  const [program = '', ...args] = words.map((word) => word.value);
  return assignments.length === 0 && printsSetup.test([programName(program), ...args].join(' '));
}
