import { adapterIds, adapterNames, adapterOf, adapters, type AdapterId } from '../../agents/registry.ts';
import { guardStatus } from '../../guard/setup/status.ts';
import { guardOff, guardOn } from '../../guard/setup/switch.ts';
import { defineCommand, type CommandGroup } from '../command.ts';
import { dryRun, json } from '../options.ts';
import { logView, statusView, switchedView } from '../views/guard.ts';

const switchOptions = {
  agent: {
    type: 'list',
    short: 'a',
    value: 'ID',
    help: `${adapterIds.join(', ')}; by default all but ${adapters.flatMap(({ id, onlyByName }) => (onlyByName ? id : [])).join(' and ')}`,
  },
  managed: { type: 'switch', help: 'Change the machine-wide settings, which a repository cannot override' },
  dryRun,
  json,
} as const;

export const command: CommandGroup = {
  fallback: 'status',
  subcommands: {
    on: defineCommand({
      summary: `Add the guard's hooks to ${adapterNames}`,
      options: {
        ...switchOptions,
        trust: { type: 'switch', help: "Also record in Codex's settings that you trust these hooks" },
      },
      async run({ context, flags }) {
        const switched = await guardOn(context, { ...flags, agents: agentsNamed(flags.agent) });
        return { switched, status: flags.dryRun ? undefined : await guardStatus(context) };
      },
      view: ({ switched, status }, { context, flags }) =>
        status ? statusView(status, context) : switchedView(switched, 'on', flags.dryRun, context),
    }),
    off: defineCommand({
      summary: 'Take the hooks out again',
      options: switchOptions,
      run: async ({ context, flags }) => ({
        switched: await guardOff(context, { ...flags, agents: agentsNamed(flags.agent) }),
      }),
      view: ({ switched }, { context, flags }) => switchedView(switched, 'off', flags.dryRun, context),
    }),
    status: defineCommand({
      summary: 'Tell whether the guard is really in force here',
      options: { json },
      run: ({ context }) => guardStatus(context),
      view: (status, { context }) => statusView(status, context),
    }),
    log: defineCommand({
      summary: 'Show activations and decisions, and turn past questions into grants',
      usage: '[SKILL]',
      options: {
        limit: { type: 'number', short: 'n', value: 'N', help: 'How many entries to show; by default 50' },
        grant: { type: 'switch', help: 'Grant for good all that you said yes to in this project' },
        json,
      },
      run: async ({ context, args: [skill], flags: { limit, grant } }) =>
        (await import('../../guard/usage.ts')).guardLog(context, { skill, limit, grant }),
      view: (log, { context }) => logView(log, context),
    }),
  },
};

function agentsNamed(ids: string[]): AdapterId[] | undefined {
  if (ids.length === 0 || ids.includes('*')) return undefined;
  return ids.map((id) => (adapters.find(({ program }) => program === id) ?? adapterOf(id)).id);
}
