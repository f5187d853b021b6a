// One source can hold different skills of one name, as two of its plugins may. Neither must pass for the other.

import { SkillmoatError } from '../../error.ts';
import { limitsOf, type Policy } from '../../policy/policy.ts';
import { fileOf, type Bundle } from '../../skill/bundle.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { fetchLocked, type LockedOptions } from '../../sources/fetch-locked.ts';
import type { Session } from '../../sources/session.ts';
import type { Origin, SourcedSkill } from '../../sources/source.ts';
import { shellWord } from '../../text/wording.ts';
import { keepsMostLines } from './renames.ts';

/** For `add` and `publish`: notes the skill that has this name so far, if it still stands elsewhere in the source and differs. */
export async function withEarlierNamesake(
  skill: SourcedSkill,
  entry: Pick<Origin, 'skillPath'> | undefined,
  policy: Policy,
): Promise<SourcedSkill> {
  const { foundIn, origin, bundle, namesakes = [] } = skill;
  if (!entry?.skillPath || entry.skillPath === origin.skillPath) return skill;
  const offer = await foundIn?.offerAt?.(entry.skillPath, skill.name);
  const locked = offer && (await foundIn!.read(offer, { limits: limitsOf(policy) }));
  const isOther = locked && locked.bundle.digest !== bundle.digest;
  return isOther ? { ...skill, namesakes: [...namesakes, offer.path] } : skill;
}

/**
 * For an update: whether a skill that was found by its name in another folder has moved there. It has, however much it
 * was rewritten, if that folder held no skill at the pinned commit. One that stood there already must have been a copy.
 * A source with no history tells only by the text, and `earlierFiles` gives the version that would be replaced.
 */
export async function unlessNamesake(
  session: Session,
  found: SourcedSkill,
  earlier: Origin,
  options: LockedOptions & { earlierFiles?: () => Promise<Bundle | undefined> },
): Promise<SourcedSkill | SkillmoatError> {
  const { skillPath } = found.origin;
  if (!earlier.skillPath || !skillPath || skillPath === earlier.skillPath) return found;
  const then = [earlier, { ...earlier, skillPath }].map((origin) => ({ name: found.name, origin }));
  const [here, there] = earlier.commit ? await fetchLocked(session, then, options) : [];
  if (here && there && !(here instanceof SkillmoatError || there instanceof SkillmoatError)) {
    const [was, other] = [here, there].map(({ bundle }) => fileOf(bundle, manifestName)?.sha256);
    if (there.origin.skillPath !== skillPath || was === other) return found;
  } else {
    const files = await options.earlierFiles?.();
    const [was, now] = [files && fileOf(files, manifestName), fileOf(found.bundle, manifestName)];
    if (!was || !now || keepsMostLines(was, now)) return found;
  }
  return new SkillmoatError(
    'skill_gone',
    `${earlier.source} no longer has ${parentPath(earlier.skillPath)}, and the ${found.name} in ${parentPath(skillPath)} is a different skill (\`add\` takes that one with \`--skill ${shellWord(`./${parentPath(skillPath)}`)}\`)`,
  );
}
