import { relative } from 'node:path';
import { manifestBytes } from '../../skill/bundle.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { relativeSource } from '../../sources/kinds/folder.ts';
import type { Session } from '../../sources/session.ts';
import { shellWord } from '../../text/wording.ts';
import type { AtHand } from './at-hand.ts';
import type { GatheredSkill } from './gathered.ts';
import { eachNeedOnce, unmetInSource } from './unmet-in-source.ts';
import { pointsOutside } from './updates.ts';

/**
 * Nothing is brought from outside the folder that was given as the source. Where that is a skill's own, this names what
 * stays behind in its repository, and how to name it so that this comes too.
 */
export async function withUnmetBeyondFolder(
  session: Session,
  member: GatheredSkill,
  atHand: Pick<AtHand, 'isTaken'>,
): Promise<GatheredSkill> {
  const { name, origin, bundle, unadapted = bundle, needs } = member.skill;
  const isWholeSource = origin.sourceType === 'local' && parentPath(origin.skillPath ?? '') === '';
  if (!needs || !isWholeSource || !pointsOutside(name, manifestBytes(unadapted))) return member;
  const skill = (await import('./in-place.ts')).skillsInPlace(session.context)(origin.source, name, unadapted);
  if (relative(skill.origin.source, origin.source) === '') return member;
  const left = await unmetInSource(
    session,
    { name, skill },
    { places: [], hasSkill: (other) => atHand.isTaken(other) },
  );
  if (left.length === 0) return member;
  const root = relativeSource(session.context.cwd, skill.origin.source);
  const words = [root, '--skill', `./${parentPath(skill.origin.skillPath!)}`].map(shellWord).join(' ');
  const unmet = [
    ...eachNeedOnce([...left, ...needs.unmet]),
    `only its own folder was given; name it as \`${words}\` to take what is around it too`,
  ];
  return { ...member, skill: { ...member.skill, needs: { ...needs, unmet } } };
}
