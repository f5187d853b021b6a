import { publish, type Publication } from '../../author/publish.ts';
import { SkillmoatError, usageError } from '../../error.ts';
import { count, listSome } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { dryRun, force, json } from '../options.ts';
import { confirm } from '../terminal/ask.ts';
import { tell } from '../terminal/output.ts';
import { style } from '../terminal/style.ts';

export const command = defineCommand({
  usage: '[PATH]',
  details:
    'Validates and scans the skill, then opens a pull request through `gh`, from your fork if you may not push.\n' +
    'Files that git ignores are left out. A skill that holds a secret is refused, even with --force.',
  arity: [0, 1],
  options: {
    registry: { type: 'text', value: 'OWNER/REPO', help: 'The repository to submit to' },
    into: { type: 'text', value: 'DIR', help: "The registry's folder of skills (default: skills)" },
    base: { type: 'text', value: 'BRANCH', help: 'The branch to open the pull request against' },
    force,
    dryRun,
    json,
  },
  run: ({ context, args, flags, interactive }) =>
    publish(context, {
      ...flags,
      path: args[0],
      async confirm(proposal) {
        if (flags.yes) return;
        tell(describe(proposal));
        if (!interactive) throw usageError('there is no terminal to ask on', 'pass -y to open the pull request');
        if (!(await confirm('Open the pull request?', true)))
          throw new SkillmoatError('cancelled', 'cancelled; nothing was published');
      },
    }),
  view(publication) {
    const { name, registry, change, pullRequest } = publication;
    if (change === 'none') return `${registry} already has this version of ${name}`;
    return pullRequest ? `${style.green('Submitted')} ${name}: ${pullRequest.url}` : describe(publication);
  },
});

function describe({ change, path, registry, verdict, files }: Publication): string {
  return [
    `The pull request would ${change} ${style.bold(path)} in ${registry}`,
    `  Verdict: ${verdict}`,
    `  ${count(files.length, 'file')}: ${listSome(files, 12)}`,
  ].join('\n');
}
