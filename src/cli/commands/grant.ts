import { usageError } from '../../error.ts';
import { grantSkill } from '../../guard/grants/change.ts';
import { approveCurrent } from '../../guard/grants/current.ts';
import { showGrant } from '../../guard/grants/show.ts';
import { capabilityOptions, namedCapabilities } from '../capability-options.ts';
import { defineCommand } from '../command.ts';
import { accept, force, global, json } from '../options.ts';
import { confirm } from '../terminal/ask.ts';
import { tell } from '../terminal/output.ts';
import { currentReviewView, grantView } from '../views/grant.ts';

export const command = defineCommand({
  usage: 'SKILL [SCRIPT...]',
  details:
    'With no flag it shows the grant. SKILL is a name or a folder. Conversations that are open see a change at once.',
  options: {
    ...capabilityOptions,
    current: { type: 'switch', help: "Scan the skill's files as they are now, and approve them" },
    sandbox: { type: 'switch', help: 'Let its scripts run only through `skillmoat exec`' },
    noSandbox: { type: 'switch', help: 'Let its scripts run directly again' },
    strictTools: {
      type: 'switch',
      help: 'Hold it to its allowed-tools even when the model loads it during other work',
    },
    noStrictTools: { type: 'switch', help: 'Hold it to them only in its own turns again' },
    accept,
    force,
    global,
    json,
  },
  async run({ context, args: [skill = '', ...scripts], flags, interactive }) {
    const sandbox = switched('sandbox', flags.sandbox, flags.noSandbox);
    const strictTools = switched('strict-tools', flags.strictTools, flags.noStrictTools);
    const choice = { skill, global: flags.global, accept: flags.accept || flags.force };
    if (flags.current) {
      await approveCurrent(context, {
        ...choice,
        force: flags.force,
        onReview(review) {
          tell(`${currentReviewView(review)}\n`);
          return review.needs === 'accept' && !choice.accept && interactive && confirm('Approve it?');
        },
      });
    }
    const capabilities = namedCapabilities(flags, scripts);
    return capabilities.length > 0 || (sandbox ?? strictTools) !== undefined
      ? grantSkill(context, { ...choice, capabilities, sandbox, strictTools })
      : showGrant(context, choice);
  },
  view: grantView,
});

function switched(flag: string, on?: boolean, off?: boolean): boolean | undefined {
  if (on && off) throw usageError(`--${flag} and --no-${flag} contradict each other`);
  return on || (off ? false : undefined);
}
