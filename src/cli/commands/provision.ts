import { shortPath } from '../../files/short-path.ts';
import type { Context } from '../../settings/context.ts';
import { provision, type Provisioned } from '../../team/provision/provision.ts';
import { defineCommand } from '../command.ts';
import { consentOf, consentOptions } from '../consent.ts';
import { agent } from '../options.ts';
import { emptyAccount } from '../views/account.ts';
import { outcomesView } from '../views/outcomes.ts';

const { discard: _discard, offline: _offline, ...approvals } = consentOptions;

export const command = defineCommand({
  details:
    "Vets your account skills, rebuilds Skillmoat's account folder from them, and links each into the agents' folders.\n" +
    'The result is the same in every folder. Nothing that Skillmoat did not make is touched.',
  options: { agent, exclude: { type: 'list', value: 'NAME', help: 'Skills to go without' }, ...approvals },
  run: async (invocation) =>
    provision(invocation.context, {
      ...(await consentOf(invocation)),
      agents: invocation.flags.agent,
      exclude: invocation.flags.exclude,
    }),
  view: provisionView,
});

function provisionView(
  skills: readonly Provisioned[],
  invocation: { context: Context; flags: { dryRun?: boolean } },
): string {
  if (skills.length === 0) return emptyAccount;
  const shown = (path: string) => shortPath(invocation.context, path);
  const reasonFor = ({ taken }: Provisioned) =>
    taken.length > 0 ? `not linked where something else stands: ${taken.map(shown).join(', ')}` : undefined;
  return outcomesView(
    // A warning has named the backups.
    skills.map((skill) => ({ ...skill, backups: [], reason: reasonFor(skill) })),
    invocation,
  );
}
