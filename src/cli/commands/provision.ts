import { provision } from '../../team/provision/provision.ts';
import { defineCommand } from '../command.ts';
import { consentOf, consentOptions } from '../consent.ts';
import { agent } from '../options.ts';
import { provisionView } from '../views/provision.ts';

const { discard: _discard, offline: _offline, ...approvals } = consentOptions;

export const command = defineCommand({
  details:
    "Vets your account skills, rebuilds Skillmoat's account folder from them, and links each into the agents' folders.\n" +
    'A skill that the project here also has is not linked. Nothing that Skillmoat did not make is touched.',
  options: { agent, exclude: { type: 'list', value: 'NAME', help: 'Skills to go without' }, ...approvals },
  run: async (invocation) =>
    provision(invocation.context, {
      ...(await consentOf(invocation)),
      agents: invocation.flags.agent,
      exclude: invocation.flags.exclude,
    }),
  view: provisionView,
});
