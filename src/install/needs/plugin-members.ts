// Agents that load no plugins have a plugin's skills as entries of their own: its members.
import { posix } from 'node:path';
import { limitsOf, type Policy } from '../../policy/policy.ts';
import { isPinned, type Targets } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import type { Scope } from '../../project/scope.ts';
import { scopedCommand } from '../../project/scoped-command.ts';
import type { Context } from '../../settings/context.ts';
import { isWithin, parentPath } from '../../skill/tree/tree.ts';
import { offersOfPlugin } from '../../sources/marketplace/whole-plugin.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { lockedBundles } from '../plan/locked-bundles.ts';
import type { AtHand } from './at-hand.ts';

interface Locked {
  scope: Scope;
  lock: Lock;
}

/** None, unless the entry of that name is a whole plugin. */
export function membersOf({ skills }: Lock, name: string): string[] {
  const plugin = skills.get(name);
  if (!plugin?.wholePlugin) return [];
  const folder = parentPath(plugin.skillPath ?? '');
  return [...skills].flatMap(([member, { source, ref, skillPath, wholePlugin }]) =>
    !wholePlugin && source === plugin.source && ref === plugin.ref && isWithin(folder, skillPath ?? '') ? member : [],
  );
}

/** Where a plugin's new skill goes: to the agents that have all of its members. */
export function targetsOfMembers(lock: Lock, plugin: string): Targets | undefined {
  const [first, ...rest] = membersOf(lock, plugin)
    .map((member) => lock.skills.get(member))
    .filter(isPinned);
  const agents = first?.agents.filter((id) => rest.every((entry) => entry.agents.includes(id))) ?? [];
  return first && agents.length > 0 ? { agents, mode: first.mode, subagents: first.subagents } : undefined;
}

/** The skills that a plugin gains in this version. Whoever chose only some of its earlier ones gets none. */
export async function newMembers(
  context: Context,
  { scope, lock, policy }: Locked & { policy: Policy },
  { name, skill: plugin }: { name: string; skill: SourcedSkill },
  atHand: AtHand,
): Promise<SourcedSkill[]> {
  const [entry, { foundIn, origin }] = [lock.skills.get(name), plugin];
  if (!isPinned(entry) || !foundIn || !targetsOfMembers(lock, name)) return [];
  const [earlier] = await lockedBundles(context, scope, policy, [[name, entry]]);
  if (!earlier) return [];
  const folder = parentPath(origin.skillPath ?? '');
  const isMember = ({ path }: { path: string }) => atHand.lockedAs(origin, path) !== undefined;
  const listedAs = (await foundIn.discover()).find((offer) => isWithin(folder, offer.path) && isMember(offer))?.plugin;
  const offers = await offersOfPlugin(foundIn, listedAs ?? plugin.name, folder);
  const lacking = offers.filter((offer) => !offer.wholePlugin && !isMember(offer));
  const free = lacking.filter((offer) => !atHand.isTaken(offer.name));
  const earlierFolders = new Set(earlier.files.map(({ path }) => posix.join(folder, parentPath(path))));
  if (free.some(({ path }) => earlierFolders.has(path))) return [];
  for (const offer of lacking.filter((each) => !free.includes(each) && !earlierFolders.has(each.path)))
    context.warn(`other agents do not get ${offer.name}, new in ${name}: you have another skill of that name`);
  const found = await Promise.all(free.map((offer) => foundIn.read(offer, { limits: limitsOf(policy) })));
  return found.map((skill) => ({ ...skill, foundIn }));
}

export function warnOfStayingMembers(context: Context, { scope, lock }: Locked, leaving: readonly string[]): void {
  for (const name of leaving) {
    const staying = membersOf(lock, name).filter((member) => !leaving.includes(member));
    const command = scopedCommand(scope.kind, 'remove', ...staying);
    if (staying.length > 0) context.warn(`the skills of ${name} stay for other agents; \`${command}\` removes them`);
  }
}
