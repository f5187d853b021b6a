import { isDynamic } from '../../programs/shell/word.ts';

const names = (list: string) => new Set(list.split(' '));

/** They neither read a file nor start a program. */
const inert = names(
  ': true false echo printf test [ [[ cd pushd popd pwd sleep wait exit return break continue shift set unset export ' +
    'local read basename dirname which type seq expr tr uname whoami id',
);

const readers = names(
  'cat head tail ls wc grep egrep fgrep cut nl tac rev stat diff cmp comm jq du realpath readlink column paste fold ' +
    'od strings sha256sum shasum md5sum',
);

const without = (flags: RegExp) => (args: readonly string[]) => !args.some((word) => flags.test(word));
const operands = (args: readonly string[]) => args.filter((word) => !word.startsWith('-'));
const printsLines = /^(?:(?:\d+|\$|\/[^/\\]*\/)(?:,(?:\+?\d+|\$|\/[^/\\]*\/))?[pq];? ?)+$/;

/** Readers that some arguments turn into writers or launchers. */
const carefulReaders = new Map<string, (args: readonly string[]) => boolean>([
  ['rg', without(/^--(pre|hostname-bin)/)],
  ['find', without(/^-(exec|ok|delete|fprint|fls)/)],
  ['sort', without(/^(-[a-zA-Z]*o|--o|--co)/)],
  ['base64', without(/^(-[a-zA-Z]*o|--o)/)],
  ['tree', without(/^-[a-zA-Z]*[oR]/)],
  ['file', without(/^(-[a-zA-Z]*C|--co)/)],
  ['date', (args) => args.every((word) => /^(\+|-[uRI])/.test(word))],
  ['uniq', (args) => operands(args).length < 2 && !args.includes('-')],
  ['command', (args) => /^-[vV]$/.test(args[0] ?? '')],
  ['sed', (args) => without(/^-(?![nE]+$)/)(args) && printsLines.test(operands(args)[0] ?? '')],
]);

/** A program's name, without its folder if that is one of the system's. `./git` is not `git`. */
export function programName(word: string): string {
  return word.replace(/^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/bin\/(?=[^/]+$)/, '');
}

/** Whether a command can do no more than read. Codex has no other way to read a file. */
export function onlyReads([program = ':', ...args]: readonly string[]): boolean {
  const name = programName(program);
  if (inert.has(name) || readers.has(name)) return true;
  const mayHideFlag = args.some((word) => isDynamic(word.replace(/^-+/, '').slice(0, 1)));
  return !mayHideFlag && (carefulReaders.get(name)?.(args) ?? false);
}
