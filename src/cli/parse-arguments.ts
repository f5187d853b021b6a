import { parseArgs } from 'node:util';
import { usageError } from '../error.ts';
import { closest } from '../text/closest.ts';
import { oneLine } from '../text/printable.ts';
import type { CliCommand, Option } from './command.ts';
import { universalOptions } from './options.ts';

type FlagValue = boolean | string | number | string[] | undefined;

export function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function optionsOf(command: CliCommand): [key: string, option: Option][] {
  return Object.entries({ ...command.options, ...universalOptions });
}

export function parseArguments(
  name: string,
  command: CliCommand,
  words: string[],
): { args: string[]; flags: Record<string, FlagValue> } {
  const options = new Map(optionsOf(command).map(([key, option]) => [flagName(key), { key, ...option }]));
  const { tokens } = parseArgs({
    args: words,
    strict: false,
    tokens: true,
    options: Object.fromEntries(
      [...options].map(([flag, { type, short }]) => [
        flag,
        { type: type === 'switch' ? 'boolean' : 'string', ...(short && { short }) } as const,
      ]),
    ),
  });
  const seeHelp = `run \`skillmoat ${name} --help\``;
  const flags: Record<string, FlagValue> = {};
  for (const { key, type } of options.values())
    flags[key] = type === 'switch' ? false : type === 'list' || type === 'repeated' ? [] : undefined;

  const args: string[] = [];
  let taker = args;
  for (const token of tokens) {
    if (args.length === command.passThroughAfter) {
      args.push(...words.slice(token.index + (token.kind === 'option-terminator' ? 1 : 0)));
      break;
    }
    if (token.kind === 'positional') {
      taker.push(token.value);
      continue;
    }
    taker = args;
    if (token.kind !== 'option') continue;
    const option = options.get(token.name);
    if (!option) {
      const near = token.name.length > 1 && closest(token.name, [...options.keys()]);
      throw usageError(`\`${name}\` has no flag ${token.rawName}`, near ? `did you mean --${near}?` : seeHelp);
    }
    const value = valueOf(option, token.rawName, token.value, token.inlineValue);
    const earlier = flags[option.key];
    if (!Array.isArray(earlier)) flags[option.key] = value;
    else earlier.push(String(value));
    // `--skill=pdf` is complete, so a word after it is an argument.
    if (option.type === 'list' && !token.inlineValue) taker = earlier as string[];
  }

  const [least, most] = command.arity ?? arityOf(command.usage);
  if (!flags.help && args.length < least)
    throw usageError(`\`${name}\` needs ${command.usage ?? 'an argument'}`, seeHelp);
  if (!flags.help && args.length > most)
    throw usageError(`\`${name}\` does not take the argument "${args[most]}"`, seeHelp);
  return { args, flags };
}

/** @example arityOf('SKILL [SCRIPT...]') // [1, Infinity] */
function arityOf(usage = ''): [least: number, most: number] {
  const words = usage.split(' ').filter(Boolean);
  return [words.filter((word) => !word.startsWith('[')).length, usage.includes('...') ? Infinity : words.length];
}

function valueOf(
  option: Option,
  flag: string,
  value: string | undefined,
  inline: boolean | undefined,
): boolean | string | number {
  if (option.type === 'switch') {
    if (value !== undefined) throw usageError(`${flag} takes no value`);
    return true;
  }
  if (value === undefined || (!inline && /^-./.test(value))) throw usageError(`${flag} needs a value`);
  if (option.choices && !option.choices.includes(value))
    throw usageError(`${flag} must be one of ${option.choices.join(', ')}`);
  if (option.type !== 'number') return value;
  if (!/^\d*\.?\d+$/.test(value)) throw usageError(`${flag} needs a number, not "${value}"`);
  return Number(value);
}

/** Reads `NAME` or `NAME@VERSION`, as the team's directory writes them. */
export function parseNamedVersion(text: string): { name: string; version?: number } {
  const [, name, version] = /^([^@]+)(?:@v?([1-9]\d{0,8}))?$/.exec(text) ?? [];
  if (!name) throw usageError(`"${oneLine(text, 80)}" is not a skill's name or NAME@VERSION`);
  return { name, version: version ? Number(version) : undefined };
}
