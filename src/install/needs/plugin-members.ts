// Agents that load no plugins have a plugin's skills as entries of their own, which neither `update` nor `remove` of the plugin touches.
import { posix } from 'node:path';
import { pluginHost } from '../../agents/agents.ts';
import { typedSource } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { isWithin, parentPath } from '../../skill/tree/tree.ts';
import { listSome, shellWord } from '../../text/wording.ts';
import type { Outcome } from '../pipeline.ts';

interface Locked {
  scope: Scope;
  lock: Lock;
}

export function warnOfNewPluginSkills(context: Context, { scope, lock }: Locked, outcomes: readonly Outcome[]): void {
  for (const { name, changes } of outcomes.filter(({ status }) => status === 'updated')) {
    const [member] = membersOf(lock, name);
    if (member === undefined) continue;
    const added = (changes?.files ?? []).flatMap(({ path, change }) =>
      change === 'added' && isPluginSkill(path) ? posix.basename(parentPath(path)) : [],
    );
    const entry = lock.skills.get(member)!;
    const words = [typedSource(entry), '--skill', ...added, '-a', ...(entry.agents ?? [])].map(shellWord).join(' ');
    if (added.length > 0)
      context.warn(
        `only ${pluginHost.name} has ${listSome(added)}, new in ${name}; for the other agents, run \`skillmoat add ${words}${flagOf(scope)}\``,
      );
  }
}

export function warnOfStayingMembers(context: Context, { scope, lock }: Locked, leaving: readonly string[]): void {
  for (const name of leaving) {
    const staying = membersOf(lock, name).filter((member) => !leaving.includes(member));
    const command = `skillmoat remove ${staying.map(shellWord).join(' ')}${flagOf(scope)}`;
    if (staying.length > 0) context.warn(`the skills of ${name} stay for other agents; \`${command}\` removes them`);
  }
}

/** None, unless the entry of that name is a whole plugin. */
function membersOf({ skills }: Lock, name: string): string[] {
  const plugin = skills.get(name);
  if (!plugin?.wholePlugin) return [];
  const folder = parentPath(plugin.skillPath ?? '');
  return [...skills].flatMap(([member, { source, skillPath, wholePlugin }]) =>
    !wholePlugin && source === plugin.source && isWithin(folder, skillPath ?? '') ? member : [],
  );
}

function isPluginSkill(path: string): boolean {
  return posix.basename(path) === manifestName && parentPath(parentPath(path)) === 'skills';
}

function flagOf({ kind }: Scope): string {
  return kind === 'global' ? ' -g' : '';
}
