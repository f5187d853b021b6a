import { switchableAgents } from '../../agents/registry.ts';
import { switchSkills } from '../../catalog/switch.ts';
import { shortPath } from '../../files/short-path.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { listAll } from '../../text/wording.ts';
import { defineCommand } from '../command.ts';
import { agent, dryRun, global, json } from '../options.ts';
import { style } from '../terminal/style.ts';
import { displayName } from './labels.ts';

/** `enable` and `disable` differ only in direction. */
export function switchCommand(enabled: boolean) {
  return defineCommand({
    usage: 'NAME...',
    details:
      `Sets ${listAll(switchableAgents.map(({ name, switches }) => `${name}'s ${switches.setting}`))}, and keeps the rest of those files. ` +
      "A name means the project's skill or, if there is none, the user's.",
    options: {
      global,
      agent: {
        ...agent,
        help: `Only ${listAll(
          switchableAgents.map(({ id }) => id),
          'or',
        )}`,
      },
      dryRun,
      json,
    },
    run: ({ context, args, flags }) =>
      switchSkills(context, { names: args, enabled, global: flags.global, agents: flags.agent, dryRun: flags.dryRun }),
    view(results, { context, flags }) {
      const verb = enabled ? 'enable' : 'disable';
      const done = flags.dryRun ? `Would ${verb}` : enabled ? 'Enabled' : 'Disabled';
      // An agent may have several skills of one name.
      const each = groupBy(results, ({ name, agent, scope }) => `${agent} ${scope} ${name}`).values();
      return Array.from(each, (same) => same.find(({ changed }) => changed) ?? same[0])
        .map(({ name, agent, scope, file, changed }) => {
          const what = `${style.bold(oneLine(name))} for ${displayName(agent)}${scope === 'global' ? ' in every project' : ''}`;
          return changed
            ? `${done} ${what} ${style.dim(`(${shortPath(context, file)})`)}`
            : `Already ${verb}d: ${what}`;
        })
        .join('\n');
    },
  });
}
