import { recursively } from '../../install/commands/recursive.ts';
import { update } from '../../install/commands/update.ts';
import { defineCommand, type Options } from '../command.ts';
import { consentOf, consentOptions } from '../consent.ts';
import { recursive, scopeOptions } from '../options.ts';
import { tell } from '../terminal/output.ts';
import { byProject } from '../views/by-project.ts';
import { heldBackHint, outcomesExitCode, outcomesJson, outcomesView } from '../views/outcomes.ts';

export const updateOptions = {
  ...scopeOptions,
  latest: { type: 'switch', help: 'Move skills that are pinned to a tag to the newest tag' },
  exclude: { type: 'list', value: 'NAME', help: 'Skills to leave out' },
} as const satisfies Options;

export const command = defineCommand({
  usage: '[NAME...]',
  details:
    'A wider grant needs --accept. A commit pin stays, and a moved tag is reported, not followed. With no NAME, what may go ahead does. Exits 3 if a skill was held back, and 1 if one was skipped for another reason.',
  options: {
    ...updateOptions,
    recursive,
    merge: { type: 'switch', help: 'Merge local edits with the update' },
    ...consentOptions,
  },
  run: async (invocation) =>
    recursively(update)(invocation.context, {
      ...invocation.flags,
      ...(await consentOf(invocation)),
      skills: invocation.args,
    }),
  view: byProject(outcomesView),
  json: outcomesJson,
  after: async (outcomes) => tell(heldBackHint(outcomes)),
  exitCode: outcomesExitCode,
});
