import { join } from 'node:path';
import { readText } from '../../files/read.ts';
import { type Policy } from '../../policy/policy.ts';
import { isPinned, type LockEntry } from '../../project/lock-entry.ts';
import { readLock } from '../../project/lock-file.ts';
import type { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { referencesOf } from '../../skill/references/file-references.ts';
import type { Session } from '../../sources/session.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { skillsAtHand } from './at-hand.ts';
import { dependantsOf } from './dependants.ts';
import { gather } from './gather.ts';
import type { GatheredSkill } from './gathered.ts';
import { newMembers } from './plugin-members.ts';

/** New versions of locked skills with what they need now, followed by the skills that the lock lacks for that, or for a plugin. */
export async function gatherUpdates(
  session: Session,
  scope: Scope,
  policy: Policy,
  versions: readonly { name: string; entry: LockEntry; skill: SourcedSkill }[],
): Promise<GatheredSkill[]> {
  if (versions.length === 0) return [];
  const lock = readLock(scope);
  const atHand = skillsAtHand(session.context, scope, lock);
  const members = versions.map(({ name, entry, skill }): GatheredSkill => ({
    name,
    skill: foundAs(entry, skill),
    noDeps: entry.noDeps,
    earlier: { needs: entry.needs?.filter((needed) => lock.skills.has(needed)), excludedNeeds: entry.excludedNeeds },
    neededBy: entry.dependency ? { name: dependantsOf(lock, name)[0] ?? 'another skill' } : undefined,
  }));
  for (const version of versions.filter(
    ({ entry, skill }) => entry.wholePlugin && entry.digest !== skill.bundle.digest,
  ))
    for (const skill of await newMembers(session.context, { scope, lock, policy }, version, atHand))
      members.push({ name: skill.name, skill: foundAs(version.entry, skill), plugin: version.name });
  return gather(session, members, { atHand, root: scope.root, policy });
}

/** The skill, as reached by the way that this entry was. */
function foundAs({ marketplace, via }: LockEntry, skill: SourcedSkill): SourcedSkill {
  return { ...skill, origin: { ...skill.origin, marketplace, ...(via && { via }) } };
}

/** Whether an entry says nothing of what its skill needs, as those of release 0.1.0 and the `skills` CLI do. */
export function recordsNoNeeds(entry: LockEntry): boolean {
  const { fetched, brought, rewritten, needs, missingNeeds, excludedNeeds, dependency, noDeps } = entry;
  return !(fetched ?? brought ?? rewritten ?? needs ?? missingNeeds ?? excludedNeeds ?? dependency ?? noDeps);
}

/** Whether such a skill is worth following through its source, although that has not changed. */
export function mayLackSomething(placements: Placements, name: string, entry: LockEntry): boolean {
  if (!isPinned(entry) || !recordsNoNeeds(entry)) return false;
  const text = readText(join(placements.of(name, entry)[0]!.path, manifestName)) ?? '';
  return pointsOutside(name, Buffer.from(text));
}

/** Whether the SKILL.md of this skill may mean another skill, or a file outside its folder. */
export function pointsOutside(name: string, bytes: Uint8Array): boolean {
  const { paths, names } = referencesOf({ path: manifestName, bytes });
  return (
    names.some((found) => found.weight !== 'mention' && found.name !== name) ||
    paths.some(({ base, path }) => base === 'plugin' || base === 'installed' || /^(\.\.|skills)\//.test(path))
  );
}
