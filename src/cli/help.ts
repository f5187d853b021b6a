import { groupBy } from '../text/order.ts';
import { commandTable } from './command-table.ts';
import type { CliCommand, CommandGroup, Option } from './command.ts';
import { flagName, optionsOf } from './parse-arguments.ts';
import { style } from './terminal/style.ts';
import { table } from './terminal/table.ts';

export function overview(): string {
  const jobs = [...groupBy(commandTable, (entry) => entry.job)].map(
    ([job, entries]) =>
      `${style.bold(job)}\n${table(
        entries.map(({ name, summary }) => [name.padEnd(10), summary]),
        '  ',
      )}`,
  );
  return [
    'Skillmoat finds, vets, pins, installs, guards, runs and shares Agent Skills.',
    `${style.bold('Usage:')} skillmoat COMMAND [FLAGS]`,
    ...jobs,
    'Start with `skillmoat add OWNER/REPO`. `skillmoat COMMAND --help` lists its flags.',
  ].join('\n\n');
}

export function commandHelp(name: string, summary: string, command: CliCommand | CommandGroup): string {
  if ('subcommands' in command) {
    const rows = Object.entries(command.subcommands).map(([word, sub]) => [
      `${word} ${sub.usage ?? ''}`.trim(),
      sub.summary ?? '',
    ]);
    return [summary, `${style.bold('Usage:')} skillmoat ${name} COMMAND [FLAGS]`, table(rows, '  ')].join('\n\n');
  }
  const usage = ['skillmoat', name, command.usage, '[FLAGS]'].filter(Boolean).join(' ');
  const rows = optionsOf(command).map(([key, option]) => [
    `${option.short ? '' : '    '}${flagSpelling(key, option)}`,
    option.help,
  ]);
  return [command.summary ?? summary, `${style.bold('Usage:')} ${usage}`, command.details, table(rows, '  ')]
    .filter(Boolean)
    .join('\n\n');
}

/** @example '-a, --agent ID...' */
export function flagSpelling(key: string, { short, type, value, choices }: Option): string {
  const argument = type === 'switch' ? '' : ` ${value ?? choices?.join('|') ?? 'VALUE'}${type === 'list' ? '...' : ''}`;
  return `${short ? `-${short}, ` : ''}--${flagName(key)}${argument}`;
}
