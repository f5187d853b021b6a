import { anySharingAgent, pluginHost } from '../../agents/agents.ts';
import { SkillmoatError } from '../../error.ts';
import { typedSource, type Targets } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import type { Scope } from '../../project/scope.ts';
import { scopedCommand } from '../../project/scoped-command.ts';
import type { Context } from '../../settings/context.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { clashInLock } from '../plan/name-clash.ts';
import { chooseTargets, type TargetOptions } from '../plan/targets.ts';
import type { GatheredSkill } from './gathered.ts';
import { loneCopies } from './lone-copies.ts';

/** What of a plugin goes where. */
export interface PluginShares {
  members: GatheredSkill[];
  /** The agents that get only its skills. */
  others: string[];
  /** Locked skills of the plugin that its agent gives up. Those that are no `members` leave the lock. */
  displaced: string[];
}

export const pluginTargets = (): Targets => ({ agents: [pluginHost.id], mode: 'copy' });

/** The agent that loads plugins gets the whole of one, and every other agent its skills. `agents` are those that were chosen. */
export async function sharesOf(
  context: Context,
  { scope, lock }: { scope: Scope; lock: Lock },
  [whole, ...skills]: readonly SourcedSkill[],
  options: TargetOptions,
): Promise<PluginShares> {
  const { agents } = (await chooseTargets(context, scope, options, false))(whole!.name)(undefined);
  // Where no agent was named or detected, the plugin alone is meant.
  const others = agents.filter((id) => id !== pluginHost.id && (id !== anySharingAgent || options.agents?.length));
  const members = (others.length > 0 ? skills : [])
    .map((skill) => ({ name: skill.name, skill }))
    .filter((member) => hasFreeName(context, { scope, lock }, member));
  const isForOthersOnly = options.agents?.length && others.length === agents.length;
  if (isForOthersOnly && skills.length === 0)
    throw new SkillmoatError(
      'no_skills',
      `the plugin ${whole!.name} has no skills, and only ${pluginHost.name} loads its other parts`,
      {
        hint: `pass --agent ${pluginHost.id}`,
      },
    );
  if (isForOthersOnly) return { members, others, displaced: [] };
  const displaced = loneCopies(context, { scope, lock }, skills);
  for (const skill of skills) {
    const isShared = displaced.includes(skill.name) && lock.skills.get(skill.name)!.agents!.length > 1;
    if (isShared && others.length === 0) members.push({ name: skill.name, skill });
  }
  // A plugin is often named like its main skill, and the lock has one entry for each name.
  const isTaken = members.some(({ name }) => name === whole!.name) || lock.skills.has(whole!.name);
  const locked = [whole!.name, `${whole!.name}-plugin`].find((each) => lock.skills.get(each)?.wholePlugin);
  const name = locked ?? (isTaken ? `${whole!.name}-plugin` : whole!.name);
  return {
    members: [{ name, skill: { ...whole!, name } }, ...members.filter((each) => each.name !== name)],
    others,
    displaced,
  };
}

/** A plugin's skill replaces no other of its name, and the rest of the plugin goes in without it. */
function hasFreeName(context: Context, { scope, lock }: { scope: Scope; lock: Lock }, member: GatheredSkill): boolean {
  const clash = clashInLock(scope, lock, member);
  if (!clash) return true;
  const { origin } = member.skill;
  const path = `./${parentPath(origin.skillPath ?? '')}`;
  const command = scopedCommand(scope.kind, 'add', typedSource(origin), '--skill', path, '--as', 'NAME');
  context.warn(`${clash.message}, so other agents do not get the plugin's; \`${command}\` adds that beside it`);
  return false;
}
