import { isAmong } from '../../text/word-list.ts';

export interface ParsedOptions {
  /** Each option as written, `-o` or `--output`, with its value; empty if it takes none. */
  flags: [name: string, value: string][];
  /** Each option whole, by its name unless it is set to `false`, and as `name=value`. */
  spellings: string[];
  operands: string[];
  /** Where each operand stands among the arguments, and which operands could be the value of the option before them. */
  positions: number[];
  afterOption: Set<number>;
}

/**
 * Splits a program's arguments, the way `getopt` does.
 *
 * @param valued The options that take a value, separated by spaces.
 * @param untilOperand Whether everything from the first operand on is an operand, as for `sudo` or `python`.
 * @example readOptions(['-so', 'out', 'url'], '-o').flags // [['-s', ''], ['-o', 'out']]
 */
export function readOptions(args: readonly string[], valued = '', untilOperand = false): ParsedOptions {
  const takesValue = (name: string) => isAmong(valued, name);
  const flags: ParsedOptions['flags'] = [];
  const operands: string[] = [];
  const [spellings, positions, afterOption] = [[] as string[], [] as number[], new Set<number>()];
  let ended = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index]!;
    const isOperand = ended || !arg.startsWith('-') || arg === '-';
    if (!isOperand) spellings.push(arg);
    if (isOperand) {
      if (spellings.at(-1) === args[index - 1] && flags.at(-1)?.[1] === '') afterOption.add(operands.length);
      positions.push(index);
      operands.push(arg);
      ended ||= untilOperand;
    } else if (arg === '--') ended = true;
    else if (takesValue(arg)) flags.push([arg, args[++index] ?? '']);
    else if (arg.startsWith('--')) {
      const equals = arg.indexOf('=');
      flags.push(equals < 0 ? [arg, ''] : [arg.slice(0, equals), arg.slice(equals + 1)]);
    } else {
      for (let letter = 1; letter < Math.min(arg.length, 32); letter++) {
        const name = `-${arg[letter]}`;
        const hasValue = takesValue(name);
        flags.push([name, hasValue ? arg.slice(letter + 1) || (args[++index] ?? '') : '']);
        if (hasValue) break;
      }
    }
  }
  for (const [name, value] of flags) spellings.push(...(value === 'false' ? [] : [name]), `${name}=${value}`);
  return { flags, spellings, operands, positions, afterOption };
}

/** The values of the options in `names`, which are separated by spaces. */
export function valuesOf({ flags }: ParsedOptions, names: string): string[] {
  return flags.filter(([name]) => isAmong(names, name)).map(([, value]) => value);
}

export function hasOption(options: ParsedOptions, names: string): boolean {
  return valuesOf(options, names).length > 0;
}
