import { hasOption, readOptions, valuesOf } from './options.ts';
import { baseName } from './word.ts';

export type CodeLanguage = 'shell' | 'python' | 'javascript' | 'typescript' | 'powershell' | 'other';

/** The code that an interpreter is asked to run. */
export interface CodeRun {
  language: CodeLanguage;
  /** Where the code comes from. `encoded` is Base64 of UTF-16, as PowerShell takes it. */
  from: 'file' | 'inline' | 'encoded' | 'module' | 'stdin';
  /** The path, the code or the module's name; empty for `stdin`. */
  value: string;
  /** The arguments that the code is given. */
  args: string[];
}

interface Interpreter {
  names: RegExp;
  language: CodeLanguage;
  /** Options whose value is code. */
  inline: string;
  valued?: string;
  /** Options with which it runs nothing. */
  inert: string;
}

const interpreters: Interpreter[] = [
  { names: /^(python|pypy)[\d.]*$|^py$/, language: 'python', inline: '-c', valued: '-m -W -X', inert: '-V' },
  {
    names: /^node(js)?$/,
    language: 'javascript',
    inline: '-e --eval -p --print -pe',
    valued: '-r --require --import --loader --input-type',
    inert: '-v -c --check --test',
  },
  { names: /^(tsx|ts-node|bun|deno)$/, language: 'typescript', inline: '-e --eval -p --print', inert: '-v' },
  {
    names: /^(ruby|perl|lua|osascript|Rscript)$/,
    language: 'other',
    inline: '-e -E',
    valued: '-I -r -M -l',
    inert: '-v',
  },
  { names: /^php$/, language: 'other', inline: '-r', valued: '-d', inert: '-v -l -S' },
];

const shells = /^(ba|z|da|k|a|fi|c|tc)?sh$/;
const extensions: [RegExp, CodeLanguage][] = [
  [/\.(ba|z)?sh$/, 'shell'],
  [/\.py$/, 'python'],
  [/\.[cm]?js$/, 'javascript'],
  [/\.[cm]?ts$/, 'typescript'],
  [/\.ps1$/i, 'powershell'],
];

/**
 * The script file or code that a command runs, if it is an interpreter or is itself named by a path.
 *
 * @example codeRunBy(['python3', '-u', 'fill.py', 'a.pdf']) // { language: 'python', from: 'file', value: 'fill.py', args: ['a.pdf'] }
 */
export function codeRunBy([path = '', ...args]: readonly string[]): CodeRun | undefined {
  const program = baseName(path);
  const shellCode = (value: string | undefined): CodeRun | undefined =>
    value === undefined ? undefined : { language: 'shell', from: 'inline', value, args: [] };
  switch (program) {
    case 'eval':
      return shellCode(args.join(' '));
    case 'trap':
      return args.length > 1 ? shellCode(readOptions(args, '', true).operands[0]?.replace(/^-$/, '')) : undefined;
    case 'watch':
      return shellCode(readOptions(args, '-n --interval', true).operands.join(' '));
    case 'su':
    case 'script':
      return shellCode(valuesOf(readOptions(args, '-c --command'), '-c --command')[0]);
    case 'env': {
      const options = readOptions(args, '-u -C -S --split-string', true);
      const [split] = valuesOf(options, '-S --split-string');
      return shellCode(split && [split, ...options.operands].join(' '));
    }
    case 'cmd':
      return /^\/+[ck]$/i.test(args[0] ?? '') ? shellCode(args.slice(1).join(' ').replaceAll('\\', '/')) : undefined;
    case '.':
    case 'source':
      return args.length > 0 ? fromOperands('shell', args) : undefined;
  }
  if (shells.test(program)) {
    const options = readOptions(
      args.map((arg) => arg.replace(/^\+(?=\w+$)/, '-')),
      '-o -O --rcfile --init-file',
      true,
    );
    const [value = '', ...rest] = options.operands;
    if (hasOption(options, '-c')) return { language: 'shell', from: 'inline', value, args: rest.slice(1) };
    if (hasOption(options, '-n --version --help')) return undefined;
    return fromOperands('shell', hasOption(options, '-s') ? ['-', ...options.operands] : options.operands);
  }
  if (/^(pwsh|powershell)$/i.test(program)) return powershellRun(args);
  const interpreter = interpreters.find(({ names }) => names.test(program));
  if (interpreter) return interpreterRun(program, interpreter, args);
  const language = extensions.find(([pattern]) => pattern.test(path))?.[1];
  const isFile = language || (path.includes('/') && !/^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/.test(path));
  return isFile && !path.includes('://')
    ? { language: language ?? 'other', from: 'file', value: path, args }
    : undefined;
}

function interpreterRun(
  program: string,
  { language, inline, valued, inert }: Interpreter,
  args: string[],
): CodeRun | undefined {
  const hasSubcommands = program === 'bun' || program === 'deno';
  const subcommand = hasSubcommands && /^(run|eval)$/.test(args[0] ?? '') ? args[0] : undefined;
  const options = readOptions(args.slice(subcommand ? 1 : 0), `${inline} ${valued ?? ''}`, true);
  const { operands } = options;
  const code = subcommand === 'eval' ? operands : valuesOf(options, inline);
  if (code.length > 0) return { language, from: 'inline', value: code.join('\n'), args: operands };
  const [module] = language === 'python' ? valuesOf(options, '-m') : [];
  if (module) return { language, from: 'module', value: module, args: operands };
  if (hasOption(options, `${inert} --version --help -h`)) return undefined;
  if (hasSubcommands && !/[./]|^-$/.test(operands[0] ?? '')) return undefined;
  return fromOperands(language, operands);
}

function powershellRun(args: string[]): CodeRun | undefined {
  const language = 'powershell';
  for (let index = 0; index < args.length; index++) {
    const option = args[index]!.toLowerCase();
    const is = (name: string) => option.length > 1 && name.startsWith(option);
    const rest = () => args.slice(index + 1);
    if (is('-command') && args[index + 1] !== '-')
      return { language, from: 'inline', value: rest().join(' '), args: [] };
    if (is('-encodedcommand') || option === '-ec')
      return { language, from: 'encoded', value: rest()[0] ?? '', args: [] };
    if (is('-file')) return fromOperands(language, rest());
    if (is('-version')) return undefined;
    if (is('-executionpolicy') || is('-windowstyle') || option === '-ep') index++;
    else if (option.endsWith('.ps1')) return fromOperands(language, args.slice(index));
    else if (!option.startsWith('-')) return { language, from: 'inline', value: args.slice(index).join(' '), args: [] };
  }
  return fromOperands(language, []);
}

function fromOperands(language: CodeLanguage, [file = '-', ...args]: string[]): CodeRun {
  return /^(-|\/dev\/(stdin|fd\/0))$/.test(file)
    ? { language, from: 'stdin', value: '', args }
    : { language, from: 'file', value: file, args };
}
