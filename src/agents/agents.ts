import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { usageError } from '../error.ts';
import type { Context } from '../settings/context.ts';
import { holdsOnlyMade } from '../settings/made-here.ts';
import { closest } from '../text/closest.ts';
import type { SkillsRoot } from './loader.ts';
import { adapterOf, findAdapter, runtimeIds, type AdapterId, switchableAgents } from './registry.ts';
import { quirks, type Quirks, agentTable, folderVariables } from './table.ts';

export interface Agent extends Quirks {
  id: string;
  name: string;
  /** Relative to the project. */
  projectFolder: string;
  /** Starts with `~` or a variable. Absent if the agent has no skills for the user. */
  globalFolder: string | undefined;
  /** Whether it reads `.agents/skills`. */
  shared: boolean;
  signs: string[];
}

/** Holds the one copy that other agents link to, in a project and in the user's home. */
export const sharedSkillsFolder = '.agents/skills';

export const agents: readonly Agent[] = agentTable.map(([id, name, projectFolder, globalFolder, signs]) => ({
  id,
  name,
  projectFolder,
  globalFolder,
  shared: projectFolder === sharedSkillsFolder,
  signs,
  ...quirks[id],
}));

const byId = new Map(agents.map((agent) => [agent.id, agent]));

export function agentById(id: string): Agent | undefined {
  return byId.get(id);
}

/** The agent that `--subagent` is for. A lock has one list of subagents and one digest of a reduced copy, so there is one. */
export const subagentHost = agents.find((agent) => agent.subagentFolder)!;

/** The agent that loads a whole plugin from its folder of skills. */
export const pluginHost = agents.find(({ id }) => id === 'claude-code')!;

export function takesReducedCopy(id: string): boolean {
  return byId.get(id)?.frontmatterKeys !== undefined;
}

/** The agents that a user named, where `*` stands for all. */
export function namedAgents(ids: readonly string[]): Agent[] {
  if (ids.includes('*')) return [...agents];
  return [...new Set(ids)].map((id) => {
    const agent = byId.get(id);
    if (agent) return agent;
    const near = runtimeIds.find((each) => adapterOf(each).program === id) ?? closest(id, [...byId.keys()]);
    throw usageError(
      `"${id}" is not a known agent`,
      near ? `did you mean ${near}?` : `the agents are ${[...byId.keys()].join(', ')}`,
    );
  });
}

/** The folders that an agent reads in a scope. For the user, one that shares `.agents/skills` may have its own too. */
export function agentFolders(context: Context, scope: SkillsRoot, agent: Agent): string[] {
  if (scope.kind === 'project') return [join(scope.root, agent.projectFolder)];
  if (!agent.globalFolder) return [];
  const earlier = agent.keepsEarlierFolder && agent.signs.find((sign) => existsSync(expand(context, sign)!));
  const own = expand(context, earlier ? `${earlier}/skills` : agent.globalFolder)!;
  return agent.shared && !agent.globalFolder.startsWith('~/.agents/')
    ? [scope.sharedFolder, own]
    : [agent.shared ? scope.sharedFolder : own];
}

/** Where an agent's skills stood in a scope before its folder moved, if it did. */
export function formerFolder(context: Context, scope: SkillsRoot, agent: Agent): string | undefined {
  const folder = scope.kind === 'global' && agent.formerGlobalFolder && expand(context, agent.formerGlobalFolder);
  return folder && !agentFolders(context, scope, agent).includes(folder) ? folder : undefined;
}

/** The agents on this machine or in this project, and the one that is running this command. */
export function detectAgents(context: Context, projectRoot: string): Agent[] {
  const host = hostingAgent(context);
  const exists = (sign: string, id: string) => {
    const path = sign.startsWith('./') ? join(projectRoot, sign) : expand(context, sign);
    // `guard on` prepares an agent's settings before the agent is there.
    return path !== undefined && existsSync(path) && !(findAdapter(id) && holdsOnlyMade(context, path));
  };
  return agents.filter(
    (agent) => agent.id === host || agent.signs.some((sign) => exists(sign, agent.id)) || agent.isUsedIn?.(projectRoot),
  );
}

const hostVariables: [id: string, ...variables: string[]][] = [
  ['cursor', 'CURSOR_AGENT'],
  ['gemini-cli', 'GEMINI_CLI'],
  ['codex', 'CODEX_SANDBOX', 'CODEX_CI', 'CODEX_THREAD_ID'],
  ['antigravity', 'ANTIGRAVITY_AGENT'],
  ['augment', 'AUGMENT_AGENT'],
  ['opencode', 'OPENCODE_CLIENT'],
  ['claude-code', 'CLAUDECODE', 'CLAUDE_CODE'],
  ['replit', 'REPL_ID'],
  ['github-copilot', 'COPILOT_MODEL', 'COPILOT_ALLOW_ALL', 'COPILOT_GITHUB_TOKEN'],
];

/** The agent that this command runs inside, if any. That approves nothing; it only counts as detected. */
function hostingAgent({ env }: Context): string | undefined {
  const named = env.AI_AGENT?.toLowerCase().split(/[_@/ ]/)[0];
  const agent = named && agents.find(({ id }) => id === named || id === `${named}-code` || id === `${named}-cli`);
  if (agent) return agent.id;
  if (env.CURSOR_EXTENSION_HOST_ROLE === 'agent-exec') return 'cursor';
  return (
    hostVariables.find(([, ...variables]) => variables.some((name) => env[name]))?.[0] ??
    (existsSync('/opt/.devin') ? 'devin' : undefined)
  );
}

const leadingVariable = /^\$(\w+)(.*)/;

function expand(context: Context, path: string): string | undefined {
  const [, variable, rest = ''] = leadingVariable.exec(path) ?? [];
  if (!variable) return path.startsWith('~') ? join(context.home, path.slice(1)) : path;
  const base =
    context.env[variable]?.trim() || (folderVariables[variable] && expand(context, folderVariables[variable]));
  return base ? resolve(context.cwd, base + rest) : undefined;
}

/** The commands of the agents that take a prompt as their argument. The guard holds only those with an adapter. */
export const agentPrograms = new Map<string, string>([
  ...runtimeIds.map((id) => [id, adapterOf(id).program] as const),
  ['sarvam-code', 'sarvam-code'],
]);

/** No program with a folder of its own: it stands for whatever reads the shared one. */
export const anySharingAgent = 'universal';

/**
 * The names of the scope's skills that are switched off, each with the agents that it is off for.
 *
 * @example (await disabledSkills(context, scope)).get('pdf') // ['claude-code']
 */
export async function disabledSkills(context: Context, scope: SkillsRoot): Promise<Map<string, AdapterId[]>> {
  const disabled = new Map<string, AdapterId[]>();
  for (const { id, switches } of switchableAgents)
    for (const name of await (await switches.reader()).offIn(context, scope))
      disabled.set(name, [...(disabled.get(name) ?? []), id]);
  return disabled;
}
