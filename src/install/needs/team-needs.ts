import { SkillmoatError } from '../../error.ts';
import { folderName } from '../../skill/names.ts';
import { fetchLocked } from '../../sources/fetch-locked.ts';
import type { Session } from '../../sources/session.ts';
import type { Needs, SourcedSkill } from '../../sources/source.ts';
import { anotherOfThatName, clashOf } from './at-hand.ts';
import type { GatheredSkill, GatherOptions } from './gathered.ts';

/** Adds to `members` the skills that the team's directory lists for `member`, each from that directory too. */
export async function joinListedNeeds(
  session: Session,
  member: GatheredSkill,
  members: GatheredSkill[],
  options: GatherOptions,
): Promise<Needs> {
  const { atHand, exclude = [] } = options;
  const { neededBy, noDeps } = member;
  const needs: Needs = { skills: [], seeAlso: [], unmet: [], neededBy, noDeps };
  for (const name of member.skill.listedNeeds ?? []) {
    const origin = { source: `team:${name}`, sourceType: 'team' };
    const lack = (why: string) => {
      (needs.missing ??= []).push(name);
      needs.unmet.push(`it needs the skill ${name}${why}`);
    };
    const present =
      members.find(({ skill }) => skill.origin.source === origin.source)?.name ?? atHand.lockedAs(origin, name);
    if (present) {
      needs.skills.push(present);
      continue;
    }
    let fetching: Promise<SourcedSkill | SkillmoatError> | undefined;
    const fetch = () => (fetching ??= fetchLocked(session, [{ name, origin }], options).then(([skill]) => skill!));
    const digestOf = () => fetch().then((skill) => (skill instanceof SkillmoatError ? undefined : skill.bundle.digest));
    const clash = members.some((other) => folderName(other.name) === name)
      ? anotherOfThatName
      : await clashOf(atHand, { name, origin, folder: name }, digestOf);
    if (clash) lack(clash);
    else if (noDeps || exclude.includes(name) || member.earlier?.excludedNeeds?.includes(name)) {
      lack(', which was left out');
      if (!noDeps) (needs.excluded ??= []).push(name);
    } else {
      const skill = await fetch();
      if (skill instanceof SkillmoatError) lack(`, but ${skill.message}`);
      else {
        members.push({ name, skill, neededBy: { name: member.name } });
        needs.skills.push(name);
      }
    }
  }
  return needs;
}
