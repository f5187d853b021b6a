import { pack } from '../../author/pack.ts';
import { count, formatBytes, listSome } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { dryRun, force, json } from '../options.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';

export const command = defineCommand({
  usage: '[PATH...]',
  details:
    'Writes index.json and one archive a skill into DIR/.well-known/agent-skills. Serve DIR from any static host, and\n' +
    'people install with `skillmoat add URL`. Files that git ignores are left out, and a secret is refused.',
  options: {
    out: { type: 'text', short: 'o', value: 'DIR', help: "The site's root folder (default: dist)" },
    fullDepth: { type: 'switch', help: 'Also pack skills inside other skills' },
    force,
    dryRun,
    json,
  },
  run: ({ context, args, flags }) => pack(context, { ...flags, paths: args }),
  view: ({ index, skills, removed }, { flags }) =>
    [
      `${style.green(flags.dryRun ? 'Would pack' : 'Packed')} ${count(skills.length, 'skill')} into ${index}`,
      table(
        skills.map(({ name, files, bytes, digest }) => [
          style.bold(name),
          count(files, 'file'),
          formatBytes(bytes),
          style.dim(digest.slice(0, 19)),
        ]),
        '  ',
      ),
      removed.length > 0 && `No longer listed: ${listSome(removed)}`,
    ]
      .filter(Boolean)
      .join('\n'),
});
