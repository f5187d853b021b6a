import { usageError } from '../../error.ts';
import { readFolder } from '../../files/read.ts';
import { readLock } from '../../project/lock-file.ts';
import { globalScope, projectScope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { sortedUnique } from '../../text/order.ts';
import { defineCommand } from '../command.ts';
import { bashScript, zshScript } from '../completion/bourne.ts';
import { fishScript } from '../completion/fish.ts';
import { readGrammar } from '../completion/grammar.ts';

const scripts = new Map([
  ['bash', bashScript],
  ['zsh', zshScript],
  ['fish', fishScript],
]);

export const command = defineCommand({
  usage: 'bash|zsh|fish',
  details: `Save the script where your shell looks, and again after an upgrade:

  skillmoat completion bash > ~/.local/share/bash-completion/completions/skillmoat
  skillmoat completion zsh > "\${fpath[1]}/_skillmoat"
  skillmoat completion fish > ~/.config/fish/completions/skillmoat.fish`,
  arity: [0, 1],
  options: { installed: { type: 'switch', help: "Print the installed skills' names, which the scripts offer" } },
  async run({ context, args: [shell = ''], flags }) {
    if (flags.installed) return installedNames(context).join('\n');
    const script = scripts.get(shell);
    if (!script) throw usageError('`completion` needs one of bash, zsh, fish', 'run `skillmoat completion --help`');
    return script(await readGrammar());
  },
  view: (text) => text,
});

/** Bash expands the words that it is offered, and a cloned project chooses these, so only plain ones are passed on. */
function installedNames(context: Context): string[] {
  const names = [projectScope(context), globalScope(context)].flatMap((scope) => [
    ...readLock(scope).skills.keys(),
    ...readFolder(scope.sharedFolder).flatMap((entry) => (entry.isFile() ? [] : entry.name)),
  ]);
  return sortedUnique(names.filter((name) => /^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u.test(name)));
}
