import { matchCommand, type Patterns } from '../patterns.ts';
import { isSecretFile, pathSensitivity } from '../places.ts';
import type { Family, Program } from '../program.ts';
import { hasOption, type ParsedOptions, readOptions, valuesOf } from '../shell/options.ts';
import { hole } from '../shell/word.ts';
import { awkOnlyPrints, sedOnlyPrints } from '../text-filters.ts';

const reach = ({ operands }: ParsedOptions) => ({ reads: operands });
const readOnly = true;
const lister: Program = { reach, readOnly, printsNoContent: true, listsHere: true };
const without = (flags: RegExp) => (args: readonly string[]) => !args.some((word) => flags.test(word));
const findExpression = /^(-[a-z]|[(!])/;
const findFilter = /^-(i?name|i?path|regex|[acm](time|min)|newer|empty|size)$/;
const findName = /^-i?name$/;
const jqBinding = /^--arg(json)?$/;
const grepValued = '-e --regexp -f --file -A -B -C -m -g -t -T --glob --type --include --exclude';

/** The files of a tool whose first operand is a pattern, unless an option gives it. */
const afterPattern =
  (inPlace?: Patterns, given = '-e --regexp --expression') =>
  (options: ParsedOptions) => {
    const files = options.operands.filter(Boolean).slice(hasOption(options, `${given} -f --file --files`) ? 0 : 1);
    const writes = matchCommand(inPlace, options) ? files : [];
    return { reads: [...valuesOf(options, '-f --file'), ...files], writes, overwrites: writes };
  };

function queried(_: ParsedOptions, args: string[]) {
  const unbound = args.filter((_, index) => ![1, 2].some((back) => jqBinding.test(args[index - back] ?? '')));
  return afterPattern('-i|--inplace|--in-place', '')(readOptions(unbound, '-f --file --indent'));
}

const searched = (options: ParsedOptions) => ({ ...afterPattern()(options), recursive: true });
const searcher = { valued: grepValued, reach: searched, listsHere: true } as const;
const filter = (options: ParsedOptions) => ({ reads: options.operands, writes: valuesOf(options, '-o --output') });

/** Programs that print files or facts. Some arguments turn a few of them into writers. */
export const readers: Family = {
  'basename dirname which sleep seq uname expr id whoami': { reach: () => ({}), readOnly },
  'realpath readlink': { reach: () => ({}), readOnly, printsNoContent: true },
  ps: { reach: () => ({}) },
  kill: { reach: (_, args) => (args.length > 1 && args.at(-1) === '-1' ? { act: ['change-system'] } : {}) },
  tr: { reach: () => ({}), readOnly, decodes: { ROT13: '*a-z*|*A-Z* *n-za-m*|*N-ZA-M*' } },
  date: { reach: () => ({}), readOnly: (args) => args.every((word) => /^(\+|-[uRI])/.test(word)) },
  'cat tac nl strings diff cmp comm paste od column fold': { reach, readOnly },
  'less more bat': { reach },
  'hexdump shellcheck': { reach, readOnly },
  'actionlint hadolint yamllint pdfinfo': { reach, readOnly: without(/^-/) },
  rev: { reach, readOnly, decodes: { reversal: '$' } },
  'wc stat md5 md5sum sha1sum sha256sum sha512sum shasum': { valued: '-a', reach, readOnly, printsNoContent: true },
  'ls du': lister,
  tree: { ...lister, readOnly: without(/^-[a-zA-Z]*[oR]/) },
  file: { reach, readOnly: without(/^(-[a-zA-Z]*C|--co)/), printsNoContent: true },
  'head tail cut': { valued: '-n -c -d -b --lines --bytes', reach, readOnly },
  uniq: { reach, readOnly: (args) => readOptions(args).operands.length < 2 && !args.includes('-') },
  xxd: { valued: '-l -c -s -g', reach, decodes: { hex: '-r' } },
  sort: { valued: '-o --output -k -t', reach: filter, readOnly: without(/^(-[a-zA-Z]*o|--o|--co)/) },
  'base64 basenc': {
    valued: '-o --output -w -b',
    reach: filter,
    readOnly: without(/^(-[a-zA-Z]*o|--o)/),
    decodes: { Base64: '-d|-D|--decode' },
  },
  base32: { valued: '-w', reach, decodes: { 'an encoding': '-d|--decode' } },
  uudecode: { decodes: { 'an encoding': '...' } },
  'grep egrep fgrep': { ...searcher, readOnly },
  'rg ag': { ...searcher, readOnly: without(/^--(pre|pager|hostname-bin)/) },
  'awk gawk': {
    valued: '-e -f --file -F -v -i --include',
    reach: afterPattern('-i=inplace|--include=inplace'),
    readOnly: awkOnlyPrints,
  },
  jq: { reach: queried, readOnly },
  yq: { reach: queried, readOnly: without(/^-(?![rPo]$|o=)|load|eval\(|system/) },
  sed: {
    valued: '-e --expression -f --file',
    reach: afterPattern('-i|--in-place'),
    readOnly: sedOnlyPrints,
  },
  find: {
    ...lister,
    readOnly: without(/^-(exec|ok|delete|fprint|fls)/),
    reach(_, args) {
      const end = args.findIndex((arg) => findExpression.test(arg));
      const roots = end < 0 ? args : args.slice(0, end);
      const deletes = args.includes('-delete')
        ? roots.map((root) => (args.some((arg) => findFilter.test(arg)) ? `${root}/${hole}` : root))
        : [];
      const sought = args.filter(
        (arg, index) => findName.test(args[index - 1] ?? '') && (isSecretFile(arg) || pathSensitivity('read', arg)),
      );
      const secrets = roots.some((root) => ['~', '~/', '/'].includes(root))
        ? sought.map((name) => `~/${hole}/${name}`)
        : [];
      return { reads: [...roots, ...secrets], writes: deletes, deletes };
    },
  },
  'json.tool': {
    asModule: true,
    valued: '--indent',
    reach: ({ operands }) => ({ reads: operands.slice(0, 1), writes: operands.slice(1) }),
  },
  prettier: { reach: (options) => (hasOption(options, '-w --write --cache-location') ? undefined : reach(options)) },
};
