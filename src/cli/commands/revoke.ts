import { revokeSkill } from '../../guard/grants/revoke.ts';
import { capabilityOptions, namedCapabilities } from '../capability-options.ts';
import { defineCommand } from '../command.ts';
import { global, json } from '../options.ts';
import { grantView } from '../views/grant.ts';

export const command = defineCommand({
  usage: 'SKILL [SCRIPT...]',
  details: "With nothing named, it takes back every act, every script's approval and all that `grant` has given.",
  options: { ...capabilityOptions, global, json },
  run: ({ context, args: [skill = '', ...scripts], flags }) =>
    revokeSkill(context, { skill, global: flags.global, capabilities: namedCapabilities(flags, scripts) }),
  view: (grant, invocation) => `Revoked. What is left:\n${grantView(grant, invocation)}`,
});
