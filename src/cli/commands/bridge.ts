import { bridgeOptionNames, bridgeStatus, type BridgeStatus } from '../../agents/claude-code/bridge-status.ts';
import { bridgeOff, bridgeOn } from '../../bridge/setup.ts';
import { usageError } from '../../error.ts';
import { shortPath } from '../../files/short-path.ts';
import type { Context } from '../../settings/context.ts';
import { defineCommand, type CommandGroup } from '../command.ts';
import { dryRun, json } from '../options.ts';
import { style } from '../terminal/style.ts';

export const command: CommandGroup = {
  fallback: 'status',
  subcommands: {
    on: defineCommand({
      summary: 'Install or renew the mod that makes .agents/skills work in Claude Code',
      details: `The options, all true by default, are ${bridgeOptionNames.join(', ')}.`,
      options: { set: { type: 'repeated', value: 'OPTION=true|false', help: 'Change an option' }, dryRun, json },
      run: ({ context, flags }) =>
        bridgeOn(context, { options: Object.fromEntries(flags.set.map(parseOption)), dryRun: flags.dryRun }),
      view: (status, { context, flags }) =>
        flags.dryRun
          ? `Would install the bridge in ${shortPath(context, status.folder)}.`
          : statusView(context, status),
    }),
    off: defineCommand({
      summary: 'Remove the mod and its options',
      options: { dryRun, json },
      run: ({ context, flags }) => bridgeOff(context, flags),
      view: (status, { context, flags }) =>
        flags.dryRun && status.state !== 'off'
          ? `Would remove ${shortPath(context, status.folder)}.`
          : 'The bridge is off.',
    }),
    status: defineCommand({
      summary: 'Show whether the bridge works here, and its options',
      options: { json },
      run: ({ context }) => bridgeStatus(context),
      view: (status, { context }) => statusView(context, status),
    }),
  },
};

function parseOption(word: string): [string, boolean] {
  const [, name, value] = /^(.*)=(true|false)$/.exec(word) ?? [];
  if (name === undefined) throw usageError(`"${word}" is not OPTION=true or OPTION=false`);
  return [name, value === 'true'];
}

function statusView(context: Context, { state, reason, folder, options }: BridgeStatus): string {
  if (state === 'off')
    return 'The bridge is off. Run `skillmoat bridge on` to make .agents/skills work in Claude Code.';
  if (state === 'blocked') return `The bridge is installed, but ${style.yellow('blocked')} here: ${reason}.`;
  if (state !== 'on') return `The bridge is ${style.yellow(state)}: ${reason}. Run \`skillmoat bridge on\`.`;
  const off = bridgeOptionNames.filter((name) => !options[name]);
  return [
    `The bridge is ${style.green('on')}: each new Claude Code session loads .agents/skills. ${style.dim(`(${shortPath(context, folder)})`)}`,
    ...(off.length > 0 ? [`Switched off: ${off.join(', ')}`] : []),
  ].join('\n');
}
