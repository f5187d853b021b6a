// One source can hold different skills of one name, as two of its plugins may. Neither must pass for the other.
import { SkillmoatError } from '../../error.ts';
import { limitsOf, type Policy } from '../../policy/policy.ts';
import { isPinned, type LockEntry } from '../../project/lock-entry.ts';
import type { Lock } from '../../project/lock-file.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { fileOf } from '../../skill/bundle.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { lockedBundles } from './locked-bundles.ts';
import { renamesAmong } from './renames.ts';

/** For `add`: notes it as a namesake where the locked skill of this name still stands elsewhere in the source, and differs. */
export async function withLockedNamesake(
  { lock, policy }: { lock: Lock; policy: Policy },
  name: string,
  skill: SourcedSkill,
): Promise<SourcedSkill> {
  const { foundIn, origin, bundle, namesakes = [] } = skill;
  const entry = lock.skills.get(name);
  if (!entry?.skillPath || entry.skillPath === origin.skillPath) return skill;
  const offer = await foundIn?.offerAt?.(entry.skillPath, skill.name);
  const locked = offer && (await foundIn!.read(offer, { limits: limitsOf(policy) }));
  const isOther = locked && locked.bundle.digest !== bundle.digest;
  return isOther ? { ...skill, namesakes: [...namesakes, offer.path] } : skill;
}

/** For `update`: a skill that was found by its name in another folder has moved only if its SKILL.md is still much the same. */
export async function unlessNamesake(
  context: Context,
  { scope, policy }: { scope: Scope; policy: Policy },
  [name, entry]: [string, LockEntry],
  found: SourcedSkill,
): Promise<SourcedSkill | SkillmoatError> {
  const { skillPath } = found.origin;
  if (!isPinned(entry) || !entry.skillPath || !skillPath || skillPath === entry.skillPath) return found;
  const [pinned] = await lockedBundles(context, scope, policy, [[name, entry]]);
  const [was, now] = [pinned && fileOf(pinned, manifestName), fileOf(found.bundle, manifestName)];
  if (!was || !now || renamesAmong([was], [now]).size > 0) return found;
  return new SkillmoatError(
    'skill_gone',
    `${entry.source} no longer has ${parentPath(entry.skillPath)}, and the ${found.name} in ${parentPath(skillPath)} is a different skill`,
  );
}
