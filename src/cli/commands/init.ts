import { dirname } from 'node:path';
import { init } from '../../author/init.ts';
import { shellWord } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { style } from '../terminal/style.ts';

export const command = defineCommand({
  usage: '[NAME]',
  details: 'Writes NAME/SKILL.md, or ./SKILL.md without a name. NAME may be a path. It never overwrites a skill.',
  options: {
    description: { type: 'text', short: 'd', value: 'TEXT', help: 'What the skill does, and when to use it' },
    json,
  },
  run: ({ context, args, flags }) => init(context, { path: args[0], description: flags.description }),
  view: ({ path }) =>
    `${style.green('Created')} ${path}\nWrite its description and steps, then run \`skillmoat validate ${shellWord(dirname(path))}\`.`,
});
