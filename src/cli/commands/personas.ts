import type { PersonaSummary } from '../../protocol/personas.ts';
import { listPersonas } from '../../run/personas.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { defineCommand, type CommandGroup } from '../command.ts';
import { json } from '../options.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';

const none = 'This project has no personas. Write one in .agents/SLUG/persona.md.';

const list = defineCommand({
  summary: "List the project's personas",
  options: { json },
  run: ({ context }) => listPersonas(context),
  view(personas) {
    const rows = personas.map(({ slug, name, role, runtime, skills }) => [
      style.bold(oneLine(slug, 30)),
      ...[name, role, runtime, skills.join(', ')].map((text) => oneLine(text || '-', 40)),
    ]);
    const heading = ['SLUG', 'NAME', 'ROLE', 'AGENT', 'SKILLS'].map(style.dim);
    return rows.length > 0 ? [table([heading, ...rows]), ...personas.flatMap(remarks)].join('\n') : none;
  },
});

const validate = defineCommand({
  usage: '[SLUG...]',
  summary: 'Check that personas can be read and have their skills',
  details: 'It exits 1 if one cannot run; warnings do not fail it.',
  options: { json },
  run: ({ context, args }) => listPersonas(context, { slugs: args }),
  view(personas) {
    const valid = personas.filter(isValid).length;
    const verdict = `${valid} of ${count(personas.length, 'persona')} can run.`;
    return personas.length > 0 ? [...personas.flatMap(remarks), verdict].join('\n') : none;
  },
  exitCode: (personas) => (personas.every(isValid) ? 0 : 1),
});

export const command: CommandGroup = { subcommands: { list, validate }, fallback: 'list' };

function isValid({ errors }: PersonaSummary): boolean {
  return errors.length === 0;
}

function remarks({ slug, errors, warnings }: PersonaSummary): string[] {
  return [
    ...errors.map(({ message }) => `${oneLine(slug)}: ${style.red('error:')} ${oneLine(message)}`),
    ...warnings.map((message) => `${oneLine(slug)}: ${style.yellow('warning:')} ${oneLine(message)}`),
  ];
}
