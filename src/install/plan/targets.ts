import { agents, anySharingAgent, detectAgents, namedAgents, subagentHost, type Agent } from '../../agents/agents.ts';
import { usageError } from '../../error.ts';
import { readLinks } from '../../project/links.ts';
import { isPinned, isSubagentName, type LockEntry, type Targets } from '../../project/lock-entry.ts';
import { findOnDisk } from '../../project/peer-copy.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { findProjectRoot } from '../../settings/project-root.ts';
import { sortedUnique } from '../../text/order.ts';
import type { Prompter, ScopeChoice } from '../consent.ts';
import type { Candidate } from './candidate.ts';

export interface TargetOptions {
  /** Agent ids, or `*`. By default: those already chosen for the skill, else those detected, else `.agents/skills` alone. */
  agents?: readonly string[];
  /** A real copy for each agent, and no links. */
  copy?: boolean;
  /** Eve's subagents; `root` or `.` is the main agent. */
  subagents?: readonly string[];
  prompter?: Prompter;
}

/** Settles where skills go. A skill that is already installed keeps its agents and gains the chosen ones. */
export async function chooseTargets(
  context: Context,
  scope: Scope,
  options: TargetOptions,
  anyIsNew = true,
): Promise<(name: string) => Candidate['targets']> {
  const placements = new Placements(context, scope);
  const subagents = (options.subagents ?? []).map((name) => (name === 'root' || name === '.' ? '' : name));
  if (!subagents.every(isSubagentName)) throw usageError('a subagent is named with letters, digits, dots and dashes');
  const named = [...explicitAgents(scope, options.agents ?? []), ...(subagents.length > 0 ? [subagentHost.id] : [])];

  let detected: Agent[] | undefined;
  const detect = () => (detected ??= detectedIn(context, scope));
  if (anyIsNew) named.push(...(await askForAgents(context, scope, options)));
  const fallback = () => (detect().length > 0 ? detect().map(({ id }) => id) : [anySharingAgent]);
  const links = readLinks(scope);

  return (name) => (current) => {
    const kept = current || links.has(name) ? presentTargets(placements, name, current, detect) : undefined;
    const ids = sortedUnique([...(kept?.agents ?? []), ...(named.length > 0 || kept ? named : fallback())]);
    const keptCopies = kept?.mode === 'copy' && placements.foldersOf(kept.agents).length > 1;
    const isOneFolder = placements.foldersOf(ids).length <= 1 && (!kept || kept.mode === 'copy');
    const chosen = sortedUnique([
      ...(kept?.subagents ?? (kept?.agents.includes(subagentHost.id) ? [''] : [])),
      ...subagents,
    ]);
    return {
      agents: ids,
      mode: options.copy || keptCopies || isOneFolder ? 'copy' : 'symlink',
      subagents: chosen.some(Boolean) ? chosen : undefined,
    };
  };
}

/** The agents that a new skill goes to when nobody is asked. */
export async function agentsForNewSkill(context: Context, scope: Scope, named?: readonly string[]): Promise<string[]> {
  return (await chooseTargets(context, scope, { agents: named }))('')(undefined).agents;
}

/** The agents that a person picks; none if some were named or nobody can be asked. */
export async function askForAgents(
  context: Context,
  scope: Scope,
  { prompter, agents: named = [], subagents = [] }: TargetOptions,
  choice?: ScopeChoice,
): Promise<string[]> {
  if (!prompter || named.length + subagents.length > 0) return [];
  const picked = await prompter.chooseAgents(usableIn(scope, agents), detectedIn(context, scope), choice);
  return picked.map(({ id }) => id);
}

function detectedIn(context: Context, scope: Scope): Agent[] {
  return usableIn(scope, detectAgents(context, scope.kind === 'project' ? scope.root : findProjectRoot(context)));
}

function usableIn(scope: Scope, list: readonly Agent[]): Agent[] {
  return list.filter((agent) => scope.kind === 'project' || agent.globalFolder);
}

/** Throws for an agent that is unknown, or that was named but has no folder for the user. */
export function explicitAgents(scope: Scope, ids: readonly string[]): string[] {
  return namedAgents(ids).flatMap(({ id, name, globalFolder }) => {
    if (scope.kind === 'project' || globalFolder) return [id];
    if (ids.includes(id)) throw usageError(`${name} has no skills for the user, only for a project`, 'leave out -g');
    return [];
  });
}

/** A pinned entry says where it is. For an unpinned or linked skill the disk does, if it is there. */
function presentTargets(
  placements: Placements,
  name: string,
  entry: LockEntry | undefined,
  detect: () => Agent[],
): Targets | undefined {
  if (isPinned(entry)) return entry;
  const places = findOnDisk(placements, name);
  if (places.length === 0) return undefined;
  const ids = places.flatMap(({ agents: readers }) => {
    const present = readers.filter((id) => detect().some((agent) => agent.id === id));
    return readers.length === 1 || present.length === 0
      ? [readers.length > 2 ? anySharingAgent : readers[0]!]
      : present;
  });
  return { agents: ids, mode: places.some(({ isLink }) => isLink) ? 'symlink' : 'copy', subagents: entry?.subagents };
}
