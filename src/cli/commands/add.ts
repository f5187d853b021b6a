import { add } from '../../install/commands/add.ts';
import type { Outcome } from '../../install/pipeline.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { findProjectRoot } from '../../settings/project-root.ts';
import { fetchOffers } from '../../sources/fetch-skills.ts';
import type { Offer } from '../../sources/source.ts';
import { defineCommand, type Invocation, type Options } from '../command.ts';
import { consentOf, consentOptions } from '../consent.ts';
import { offerGuard } from '../offer-guard.ts';
import { agent, global } from '../options.ts';
import { tell } from '../terminal/output.ts';
import { byProject } from '../views/by-project.ts';
import { offersView } from '../views/offers.ts';
import { heldBackHint, outcomesExitCode, outcomesJson, outcomesView } from '../views/outcomes.ts';

export const addOptions = {
  skill: { type: 'list', short: 's', value: 'NAME', help: "Skills by name or path, or '*' for all" },
  plugin: { type: 'text', value: 'NAME', help: 'A whole plugin, with its hooks, agents, commands and MCP servers' },
  exclude: { type: 'list', value: 'NAME', help: 'Skills to leave out' },
  agent,
  global,
  here: { type: 'switch', help: 'Start a lock in this folder, such as a package of a monorepo' },
  list: { type: 'switch', short: 'l', help: "List the source's skills and install nothing" },
  all: { type: 'switch', help: 'Every skill for every agent, with -y' },
  copy: { type: 'switch', help: 'Copy into each agent folder instead of linking' },
  link: { type: 'switch', help: 'Serve a folder of yours live, with no copy and no lock entry' },
  fullDepth: { type: 'switch', help: 'Also take skills outside the usual folders' },
  as: { type: 'text', value: 'NAME', help: 'Install the skill under another name' },
  noDeps: { type: 'switch', help: 'Leave out the other skills that these need' },
  subagent: { type: 'list', value: 'NAME', help: "Eve subagents; 'root' is the main agent" },
  metadata: { type: 'text', value: 'JSON', help: 'Accepted for scripts written for the skills CLI, and sent nowhere' },
  ...consentOptions,
} as const satisfies Options;

export type Added = { offers: Offer[] } | { outcomes: Outcome[] };

export async function runAdd({ context, args, flags, interactive }: Invocation<typeof addOptions>): Promise<Added> {
  const source = args[0]!;
  if (flags.list)
    return { offers: await fetchOffers(context, source, await loadPolicy(context, findProjectRoot(context))) };
  const outcomes = await add(context, {
    ...(await consentOf({ context, flags: { ...flags, yes: flags.yes || flags.all }, interactive })),
    source,
    skills: flags.skill,
    exclude: flags.exclude,
    agents: flags.all && flags.agent.length === 0 ? ['*'] : flags.agent,
    subagents: flags.subagent,
    global: flags.global,
    here: flags.here,
    copy: flags.copy,
    link: flags.link,
    fullDepth: flags.fullDepth,
    plugin: flags.plugin,
    as: flags.as,
    noDeps: flags.noDeps,
  });
  return { outcomes };
}

export function addedView(added: Added, invocation: Invocation<typeof addOptions>): string {
  if ('outcomes' in added) return byProject(outcomesView)(added.outcomes, invocation);
  return offersView(added.offers);
}

export function addedJson(added: Added): unknown {
  if ('offers' in added) return added.offers.map(({ rank: _rank, ...offer }) => offer);
  // Scripts written for the skills CLI know one word for success.
  return outcomesJson(added.outcomes).map((item, index) => {
    const { status } = added.outcomes[index]!;
    return { ...(item as object), status: status === 'skipped' ? status : 'installed', change: status };
  });
}

export function addedExitCode(added: Added): number {
  return 'outcomes' in added ? outcomesExitCode(added.outcomes) : 0;
}

export async function afterAdd(added: Added, invocation: Invocation<typeof addOptions>): Promise<void> {
  if (!('outcomes' in added)) return;
  tell(heldBackHint(added.outcomes));
  const anyWentIn = added.outcomes.some(({ status }) => status !== 'skipped');
  if (anyWentIn && !invocation.flags.dryRun) await offerGuard(invocation);
}

export const command = defineCommand({
  usage: 'SOURCE',
  details:
    'SOURCE is a folder, OWNER/REPO[/PATH][#REF], OWNER/REPO@SKILL, the URL of a repository, site or archive,\n' +
    "npm:NAME for an npm package, or team:NAME for a skill in your team's directory.",
  options: addOptions,
  run: runAdd,
  view: addedView,
  json: addedJson,
  after: afterAdd,
  exitCode: addedExitCode,
  jsonFailure: (error) => [{ status: 'failed', error }],
});
