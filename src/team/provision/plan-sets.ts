import type { Outcome } from '../../install/pipeline.ts';
import { isPinned } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import { isFolder } from '../../project/status.ts';
import type { SetSkill, SkillSet } from '../../protocol/sets.ts';
import type { Context } from '../../settings/context.ts';

interface SetWishes {
  sets: SkillSet[];
  /** The skills of the sets that are taken, by name. */
  wanted: Map<string, [SetSkill, ...SetSkill[]]>;
  accountSkills: string[];
  exclude: readonly string[] | undefined;
}

/** Sorts the skills of the user's sets into those to add, those to update, and those with nothing to do. */
export function planSets(
  context: Context,
  { scope, lock }: { scope: Scope; lock: Lock },
  { sets, wanted, accountSkills, exclude }: SetWishes,
) {
  const placements = new Placements(context, scope);
  const settled: Outcome[] = [];
  const settle = (name: string, status: Outcome['status'], more?: Partial<Outcome>) =>
    settled.push({ name, scope: scope.kind, status, ...more });
  const needed = new Map(sets.flatMap((set) => (set.isTaken ? set.needed : [])).map((skill) => [skill.name, skill]));
  const isAwaited = (name: string) => needed.get(name)?.version && !lock.skills.has(name) && !exclude?.includes(name);
  // An update also brings a needed skill that was approved only after the one that needs it.
  const isCurrent = ({ name, version, needs }: SetSkill) => {
    const entry = lock.skills.get(name)!;
    return entry.version === String(version) && (entry.noDeps || !needs.some(isAwaited));
  };
  const [lacking, outdated]: [string[], string[]] = [[], []];
  const onlyNeeded = [...needed.values()].filter(
    ({ name }) => !wanted.has(name) && fromTeam(lock, name) && !exclude?.includes(name),
  );
  for (const skill of [...Array.from(wanted.values(), ([first]) => first), ...onlyNeeded]) {
    const { name, version } = skill;
    const entry = fromTeam(lock, name);
    const isThere = isPinned(entry) && placements.of(name, entry).every(({ path }) => isFolder(path));
    if (accountSkills.includes(name) && !entry) settle(name, 'skipped', { reason: ownNamesake, heldBack: nameTaken });
    else if (version === null)
      settle(name, 'skipped', { reason: "your team's directory has no approved version of it" });
    else if (!isThere) lacking.push(name);
    else if (isCurrent(skill)) settle(name, 'unchanged');
    else outdated.push(name);
  }
  return { settled, lacking, outdated };
}

const ownNamesake = 'your account has a skill of this name; rename it, or go without it with `account delete`';
const nameTaken = { code: 'name_taken' };

export function fromTeam(lock: Lock, name: string) {
  const entry = lock.skills.get(name);
  return entry?.source === `team:${name}` ? entry : undefined;
}
