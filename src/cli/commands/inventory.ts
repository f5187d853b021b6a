import { hearFromTeam } from '../../install/team-news.ts';
import { hasLogin, isInventoryOn } from '../../settings/inventory-state.ts';
import { collectInventory } from '../../team/inventory/collect.ts';
import { lastReport, sendInventory } from '../../team/inventory/report.ts';
import { count } from '../../text/wording.ts';
import { defineCommand, type CommandGroup } from '../command.ts';
import { json, offline } from '../options.ts';
import { style } from '../terminal/style.ts';
import { viewInventory } from '../views/inventory.ts';

const show = defineCommand({
  summary: 'Show exactly what this machine reports',
  details: 'With --json it prints the report itself, as it would be sent now.',
  options: { offline, json },
  async run({ context }) {
    await hearFromTeam(context);
    return collectInventory(context);
  },
  view: (report, { context }) =>
    viewInventory(report, { signedIn: hasLogin(context), on: isInventoryOn(context), last: lastReport(context) }),
});

const send = defineCommand({
  summary: 'Send the report now',
  details: 'A machine that `login` signed in reports by itself. One that has only SKILLMOAT_TOKEN reports this way.',
  options: { json },
  run: ({ context }) => sendInventory(context),
  view: ({ skills, agents }) =>
    `${style.green('Reported')} ${count(skills.length, 'skill')} and ${count(agents.length, 'agent')}`,
});

export const command: CommandGroup = { subcommands: { show, send }, fallback: 'show' };
