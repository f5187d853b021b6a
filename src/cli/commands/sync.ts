import { sync } from '../../install/commands/sync/sync.ts';
import { defineCommand } from '../command.ts';
import { consentOf, consentOptions } from '../consent.ts';
import { agent } from '../options.ts';
import { outcomesExitCode, outcomesJson, outcomesView } from '../views/outcomes.ts';

export const command = defineCommand({
  details:
    'Looks in direct dependencies for SKILL.md, skills/* and dist/skills/*, and reads the `skills` field of each package.json.\n' +
    'A PATTERN is a glob, PACKAGE or PACKAGE#SKILL. Skills that were installed with `add` are left alone.',
  options: {
    agent,
    recursive: { type: 'switch', short: 'r', help: "Also look at the dependencies of the project's workspaces" },
    include: { type: 'list', value: 'PATTERN', help: 'Sync only these' },
    exclude: { type: 'list', value: 'PATTERN', help: 'Leave these out' },
    copy: { type: 'switch', help: 'Copy into each agent folder instead of linking' },
    noCleanup: { type: 'switch', help: 'Keep synced skills that no package supplies any more' },
    noRemote: { type: 'switch', help: 'Leave the git sources in `skills` fields alone' },
    ...consentOptions,
  },
  async run(invocation) {
    const { agent: agents, recursive, include, exclude, copy, noCleanup, noRemote } = invocation.flags;
    const choices = { agents, recursive, include, exclude, copy, cleanup: !noCleanup, remote: !noRemote };
    return sync(invocation.context, { ...(await consentOf(invocation)), ...choices });
  },
  view: (outcomes, invocation) =>
    outcomes.length > 0 ? outcomesView(outcomes, invocation) : "The project's packages supply no skills to install",
  json: outcomesJson,
  exitCode: outcomesExitCode,
});
