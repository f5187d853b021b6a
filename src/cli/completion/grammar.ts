import { agents } from '../../agents/agents.ts';
import { commandTable, loadCommand } from '../command-table.ts';
import type { CliCommand, Option } from '../command.ts';
import { flagName, optionsOf } from '../parse-arguments.ts';

/** What may be typed in one place: these words, a path, an installed skill's name, or anything. */
export type Values = readonly string[] | 'files' | 'skills' | 'any';

export interface CompletedWord {
  word: string;
  help: string;
}

export interface CompletedFlag {
  long: string;
  short: string | undefined;
  help: string;
  /** `undefined` for a switch. */
  values: Values | undefined;
  /** Whether it takes every word up to the next flag. */
  many: boolean;
}

/** A command, or one subcommand of a group. */
export interface Production {
  /** The command's name and aliases. */
  names: string[];
  subcommand?: string;
  /** A group's subcommands. Its own production comes after theirs. */
  words: CompletedWord[];
  values: Values;
  flags: CompletedFlag[];
}

export interface Grammar {
  commands: CompletedWord[];
  productions: Production[];
}

/** The command line as shells need to know it, read from the commands themselves. */
export async function readGrammar(): Promise<Grammar> {
  // A command that cannot load on this machine is still offered by name.
  const loaded = await Promise.allSettled(commandTable.map(({ name }) => loadCommand(name)));
  const productions = commandTable.flatMap(({ name, aliases }, index): Production[] => {
    const [result, names] = [loaded[index]!, [name, ...aliases]];
    if (result.status === 'rejected') return [];
    const command = result.value;
    if (!('subcommands' in command)) return [productionOf(names, command)];
    const subcommands = Object.entries(command.subcommands);
    const fallback = command.subcommands[command.fallback ?? ''];
    return [
      ...subcommands.map(([subcommand, one]) => ({ ...productionOf(names, one), subcommand })),
      {
        names,
        words: subcommands.map(([word, { summary = '' }]) => ({ word, help: summary })),
        values: 'any',
        flags: flagsOf(fallback ?? { run() {} }),
      },
    ];
  });
  return { commands: commandTable.map(({ name, summary }) => ({ word: name, help: summary })), productions };
}

function productionOf(names: string[], command: CliCommand): Production {
  const placeholder = /[\w|-]+/.exec(command.usage ?? '')?.[0] ?? '';
  const namesSkill = /^(NAME|SKILL)$/.test(placeholder) && names[0] !== 'init';
  return { names, words: [], values: namesSkill ? 'skills' : valuesOf(placeholder), flags: flagsOf(command) };
}

function flagsOf(command: CliCommand): CompletedFlag[] {
  return optionsOf(command).map(([key, option]) => ({
    long: flagName(key),
    short: option.short,
    help: option.help,
    values: option.type === 'switch' ? undefined : flagValues(key, option),
    many: option.type === 'list',
  }));
}

function flagValues(key: string, { choices, value = '' }: Option): Values {
  return choices ?? (key === 'agent' ? agents.map(({ id }) => id) : valuesOf(value));
}

function valuesOf(placeholder: string): Values {
  if (/^[a-z-]+(\|[a-z-]+)+$/.test(placeholder)) return placeholder.split('|');
  return /PATH|DIR|FILE|FOLDER|SOURCE/.test(placeholder) ? 'files' : 'any';
}

export function spellingsOf({ long, short }: CompletedFlag): string[] {
  return short ? [`--${long}`, `-${short}`] : [`--${long}`];
}
