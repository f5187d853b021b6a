import { dirname } from 'node:path';
import { init } from '../../author/init.ts';
import { shellWord } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { style } from '../terminal/style.ts';

export const command = defineCommand({
  usage: '[NAME]',
  details:
    'Writes NAME/SKILL.md, or ./SKILL.md without a name, and starter tests in evals/. NAME may be a path. It never overwrites a file.',
  options: {
    description: { type: 'text', short: 'd', value: 'TEXT', help: 'What the skill does, and when to use it' },
    evals: { type: 'switch', help: 'Write only the starter tests, for a skill that is there already' },
    json,
  },
  run: ({ context, args, flags }) =>
    init(context, { path: args[0], description: flags.description, evals: flags.evals }),
  view({ path, tests }, { flags }) {
    const folder = shellWord(dirname(path));
    return [
      `${style.green('Created')} ${(flags.evals ? tests : [path, ...tests]).join(', ')}`,
      flags.evals
        ? `Write your tests there, then run \`skillmoat eval ${folder}\`.`
        : `Write its description and steps, then run \`skillmoat validate ${folder}\`.`,
    ].join('\n');
  },
});
