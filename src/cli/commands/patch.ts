import { patch } from '../../install/commands/patch.ts';
import { oneLine } from '../../text/printable.ts';
import { defineCommand } from '../command.ts';
import { consentOf, consentOptions } from '../consent.ts';
import { global } from '../options.ts';
import { outcomesExitCode, outcomesJson, outcomesView } from '../views/outcomes.ts';

export const command = defineCommand({
  usage: 'SKILL',
  details:
    'Edit the installed copy first. The edit is written to skill-patches/SKILL.patch, and the result is scanned and pinned.\n' +
    '`install` reproduces it, `update` carries it forward, and `diff` shows it.',
  options: {
    drop: { type: 'switch', help: "Go back to the source's files, keeping a backup of the patch" },
    apply: { type: 'switch', help: 'Take the patch file as it now reads, not the installed copy' },
    global,
    ...consentOptions,
  },
  run: async (invocation) =>
    patch(invocation.context, {
      ...invocation.flags,
      ...(await consentOf(invocation, 'pin')),
      skill: invocation.args[0]!,
    }),
  view(outcome, invocation) {
    const { status, scope, patch: file = '' } = outcome;
    const isToCommit = status === 'patched' && scope === 'project' && !invocation.flags.dryRun;
    return outcomesView([outcome], invocation) + (isToCommit ? `\nCommit ${oneLine(file)} with the lock.` : '');
  },
  json: (outcome) => outcomesJson([outcome])[0],
  exitCode: (outcome) => outcomesExitCode([outcome]),
});
