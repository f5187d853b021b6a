import { join } from 'node:path';
import { validate, type Validation } from '../../author/validate.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { style } from '../terminal/style.ts';

export const command = defineCommand({
  usage: '[PATH...]',
  details:
    'Each PATH is a skill or a folder that holds skills. It exits 1 if there is an error; warnings do not fail it.',
  options: {
    strict: { type: 'switch', help: "Also refuse agents' own keys, as the reference validator does" },
    fullDepth: { type: 'switch', help: 'Also check skills inside other skills' },
    json,
  },
  run: ({ context, args, flags }) => validate(context, { ...flags, paths: args }),
  view: (validations) => [...validations.flatMap(remarkLines), summary(validations)].join('\n'),
  exitCode: (validations) => (validations.every(({ valid }) => valid) ? 0 : 1),
});

function remarkLines({ path, errors, warnings }: Validation): string[] {
  return [...errors, ...warnings].map(({ file, line, severity, message, rule }) => {
    const label = severity === 'error' ? style.red('error:') : style.yellow('warning:');
    return `${oneLine(join(path, file))}:${line}: ${label} ${oneLine(message)} ${style.dim(`[${rule}]`)}`;
  });
}

function summary(validations: Validation[]): string {
  const invalid = validations.filter(({ valid }) => !valid).length;
  const [errors, warnings] = (['errors', 'warnings'] as const).map(
    (kind) => validations.flatMap((one) => one[kind]).length,
  );
  const verdict =
    invalid > 0
      ? style.red(`${invalid} of ${count(validations.length, 'skill')} ${invalid === 1 ? 'is' : 'are'} not valid`)
      : style.green(count(validations.length, 'skill is', 'skills are') + ' valid');
  const totals = [errors && count(errors, 'error'), warnings && count(warnings, 'warning')].filter(Boolean);
  return totals.length > 0 ? `\n${verdict}: ${totals.join(', ')}` : verdict;
}
