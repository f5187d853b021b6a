import { hasOption, readOptions, valuesOf } from './shell/options.ts';
import { isDynamic, programName } from './shell/word.ts';

/* `sed`, `awk` and `perl` can run programs and write any file. These tell the scripts that plainly do neither. */

/** Versions of `sed` disagree on a delimiter between brackets, so none may stand there. */
const patternUntil = (end: string) =>
  String.raw`(?:\\.|\[(?!\^\])(?:\[:\w+:\]|[^\][${end}\n])+\]|[^\\[${end}\n])*[${end}]`;
const substitution = ['/', '|', '#', ',', '@']
  .map((end) => String.raw`s[${end}]${patternUntil(end)}(?:\\.|[^\\${end}\n])*[${end}][gIip\d]*`)
  .join('|');
const address = String.raw`(?:\+?\d+|\$|/${patternUntil('/')})`;
const plainSedScript = String.raw`^(?:(?:${address}(?:,${address})?!?)?(?:[pdq=]|${substitution})(?:; ?|$))+$`;
const sedOption = /^-[nEre]+$/;
const sedInPlace = /^(-[Er]*i(\.\w+)?|--in-place)$/;
const perlInPlace = /^-0?(pi|i -p|p -i)(\.\w+)? -e$|^-0?i(\.\w+)? -pe$/;
/** Perl runs code in what it interpolates, and in `(?{ })`. */
const perlCode = /@|\$(?![\d/|#)])|\$[\d/|#)]+[[{-]|\$#|[?*]\{/;
/** Output can only be sent elsewhere after a `print`, so a comparison before one is harmless. */
const awkEffect = /system|getline|extension|ENVIRON|ARGV|SYMTAB|@|\\\n|print[^]*[>|]/;
const longestScript = 2000;

/** Whether `sed` with these arguments only prints. */
export function sedOnlyPrints(args: readonly string[]): boolean {
  if (!args.every((arg) => !arg.startsWith('-') || sedOption.test(arg))) return false;
  const options = readOptions(args, '-e');
  const scripts = hasOption(options, '-e') ? valuesOf(options, '-e') : options.operands.slice(0, 1);
  // BSD's `sed` takes no option after its first operand, which is then the script.
  const startsWithScript =
    hasOption(options, '-e') && options.positions[0]! < args.findIndex((arg) => /^-\w*e/.test(arg));
  return !startsWithScript && scripts.length > 0 && scripts.every(isPlainScript);
}

/** Whether `awk` with these arguments only prints. GNU's opens a connection for a file below `/inet`. */
export function awkOnlyPrints(args: readonly string[]): boolean {
  const { flags, operands } = readOptions(args, '-F -v', true);
  const [script, ...files] = operands;
  if (script === undefined || script.length > longestScript || isDynamic(script) || awkEffect.test(script))
    return false;
  return flags.every(([name]) => name === '-F' || name === '-v') && !files.some((file) => /^(-.|\/inet)/.test(file));
}

/** Whether a command only replaces or deletes text in the files that it names, as an editing tool would. */
export function editsInPlace([program = '', ...args]: readonly string[]): boolean {
  if (programName(program) === 'sed') {
    // BSD's `sed` wants an empty word after `-i`.
    const rest = args.filter((arg) => arg !== '' && !sedInPlace.test(arg));
    return args.some((arg) => sedInPlace.test(arg)) && sedOnlyPrints(rest);
  }
  const start = args.findIndex((arg) => !arg.startsWith('-'));
  const [script = '', ...files] = args.slice(start);
  return (
    programName(program) === 'perl' &&
    perlInPlace.test(args.slice(0, start).join(' ')) &&
    script.length <= longestScript &&
    new RegExp(`^(?:${substitution});?$`).test(script) &&
    !perlCode.test(script) &&
    !isDynamic(script) &&
    files.every((file) => !file.startsWith('-'))
  );
}

function isPlainScript(script: string): boolean {
  return script.length <= longestScript && new RegExp(plainSedScript).test(script);
}
