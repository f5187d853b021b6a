import { hasOption, readOptions, valuesOf } from './shell/options.ts';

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

const standardInput = /^(-|\/dev\/(stdin|fd\/0))$/;

/** Reads an interpreter's arguments, given its options whose value is code, that take another value, and that run nothing. */
export function interpreterRun(language: CodeLanguage, inline: string, valued: string, inert: string) {
  return (args: string[]): CodeRun | undefined => {
    const options = readOptions(args, `${inline} ${valued}`, true);
    const { operands } = options;
    const code = valuesOf(options, inline);
    if (code.length > 0) return { language, from: 'inline', value: code.join('\n'), args: operands };
    const [module] = language === 'python' ? valuesOf(options, '-m') : [];
    if (module) return { language, from: 'module', value: module, args: operands };
    return hasOption(options, `${inert} --version --help -h`) ? undefined : fromOperands(language, operands);
  };
}

export function shellCode(value: string | undefined, args: string[] = []): CodeRun | undefined {
  return value === undefined ? undefined : { language: 'shell', from: 'inline', value, args };
}

export function shellRun(args: string[]): CodeRun | undefined {
  const dashed = args.map((arg) => arg.replace(/^\+(?=\w+$)/, '-'));
  const options = readOptions(dashed, '-o -O --rcfile --init-file', true);
  if (hasOption(options, '-c')) return shellCode(options.operands[0] ?? '', options.operands.slice(2));
  if (hasOption(options, '-n --version --help')) return undefined;
  return fromOperands('shell', hasOption(options, '-s') ? ['-', ...options.operands] : options.operands);
}

export function powershellRun(args: string[]): CodeRun | undefined {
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

export function fromOperands(language: CodeLanguage, [file = '-', ...args]: string[]): CodeRun {
  return standardInput.test(file)
    ? { language, from: 'stdin', value: '', args }
    : { language, from: 'file', value: file, args };
}
