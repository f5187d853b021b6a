import { expect, it } from 'vitest';
import { commandTable } from '../../src/cli/command-table.ts';
import { flagSpelling } from '../../src/cli/help.ts';
import { groupBy } from '../../src/text/order.ts';

const preface = `# Commands

Generated from the code. Every command takes \`-y\` and \`--help\`, and an unknown flag is an error. A flag shown with \`...\`
takes the words up to the next flag. Data goes to standard output; progress, reviews, warnings and errors to standard error.

| Exit code | Meaning |
| --- | --- |
| 0 | Done |
| 1 | Failed, or \`check\` or \`validate\` found something |
| 2 | Wrong usage |
| 3 | Refused by a verdict, grant or policy |`;

function section(name, summary, { usage, details, options = {} }, aliases = []) {
  const rows = Object.entries(options).map(
    ([key, option]) =>
      `| \`${flagSpelling(key, option).replaceAll('|', '\\|')}\` | ${option['help'].replaceAll('|', '\\|')} |`,
  );
  const also = aliases.length > 0 ? ` Also ${aliases.map((alias) => `\`${alias}\``).join(', ')}.` : '';
  return [
    `### \`${[name, usage].filter(Boolean).join(' ')}\``,
    `${summary}.${also}`,
    details,
    rows.length > 0 && ['| Flag | Meaning |', '| --- | --- |', ...rows].join('\n'),
  ];
}

it('keeps the command reference in step with the code', async () => {
  const parts = [preface];
  for (const [job, entries] of groupBy(commandTable, (entry) => entry.job)) {
    parts.push(`## ${job}`);
    for (const { name, summary, aliases } of entries) {
      const { command } = await import(`../../src/cli/commands/${name}.ts`);
      if (!command.subcommands) parts.push(...section(name, summary, command, aliases));
      for (const word in command.subcommands)
        parts.push(...section(`${name} ${word}`, command.subcommands[word].summary, command.subcommands[word]));
    }
  }
  await expect(`${parts.filter(Boolean).join('\n\n')}\n`).toMatchFileSnapshot('../../docs/reference/commands.md');
});
