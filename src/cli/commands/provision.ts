import { shortPath } from '../../files/short-path.ts';
import type { Context } from '../../settings/context.ts';
import { provision } from '../../team/provision/provision.ts';
import type { Provisioned } from '../../team/provision/terms.ts';
import { oneLine } from '../../text/printable.ts';
import { count } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { consentOf, consentOptions } from '../consent.ts';
import { agent } from '../options.ts';
import { tell } from '../terminal/output.ts';
import { style } from '../terminal/style.ts';
import { emptyAccount } from '../views/account.ts';
import { outcomesExitCode, outcomesView } from '../views/outcomes.ts';

const { discard: _discard, offline: _offline, ...approvals } = consentOptions;

export const command = defineCommand({
  details:
    "Installs your account skills and the skills of your team's sets for the user, and brings them up to date.\n" +
    'The result is the same in every folder. Nothing that Skillmoat did not make is touched.',
  options: {
    agent,
    exclude: { type: 'list', value: 'NAME', help: 'Skills to go without, apart from required ones' },
    set: { type: 'list', value: 'NAME', help: 'Take these optional sets, on all your machines' },
    leaveSet: { type: 'list', value: 'NAME', help: 'Give up these optional sets' },
    ...approvals,
  },
  run: async (invocation) =>
    provision(invocation.context, {
      ...(await consentOf(invocation)),
      agents: invocation.flags.agent,
      exclude: invocation.flags.exclude,
      sets: invocation.flags.set,
      leaveSets: invocation.flags.leaveSet,
      onOptionalSet: ({ name, description, skills }) =>
        tell(
          `${style.cyan('optional:')} --set ${oneLine(name)} adds ${count(skills.length, 'skill')}${description && `. ${oneLine(description, 200)}`}`,
        ),
    }),
  view: provisionView,
  exitCode: outcomesExitCode,
});

function provisionView(
  skills: readonly Provisioned[],
  invocation: { context: Context; flags: { dryRun?: boolean } },
): string {
  if (skills.length === 0) return emptyAccount;
  const shown = (path: string) => shortPath(invocation.context, path);
  const reasonFor = ({ taken, reason }: Provisioned) =>
    taken.length > 0 ? `not linked where something else stands: ${taken.map(shown).join(', ')}` : reason;
  return outcomesView(
    // A warning has named the backups.
    skills.map((skill) => ({ ...skill, backups: [], reason: reasonFor(skill) })),
    invocation,
  );
}
