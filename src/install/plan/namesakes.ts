// One source can hold different skills of one name, as two of its plugins may. Neither must pass for the other.

import { SkillmoatError } from '../../error.ts';
import { limitsOf, type Policy } from '../../policy/policy.ts';
import { fileOf, type Bundle } from '../../skill/bundle.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { folderName } from '../../skill/names.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { asResult, fetchLocked, type LockedOptions } from '../../sources/fetch-locked.ts';
import { inBatches } from '../../sources/in-batches.ts';
import type { Session } from '../../sources/session.ts';
import type { Origin, SourcedSkill } from '../../sources/source.ts';
import { groupBy } from '../../text/order.ts';
import { shellWord } from '../../text/wording.ts';
import { keepsMostLines, renamesAmong } from './renames.ts';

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

type Fetched = SourcedSkill | SkillmoatError;

/**
 * For an update: `fetched` holds the newest version of each of `earlier`, which may have been found by its name in
 * another folder. If a different skill stood there already at the pinned commit, nothing has moved, and this one is gone.
 */
export async function withoutNamesakes(
  session: Session,
  fetched: readonly Fetched[],
  earlier: readonly Origin[],
  options: LockedOptions,
): Promise<Fetched[]> {
  const moved = fetched.flatMap((found, at) =>
    found instanceof SkillmoatError || !earlier[at]!.commit || !hasOtherFolder(earlier[at]!, found.origin)
      ? []
      : { found, at },
  );
  const asPinned = (at: number, { name, origin }: SourcedSkill, skillPath = origin.skillPath) => ({
    name,
    origin: { ...earlier[at]!, skillPath },
  });
  const pinned = await fetchLocked(
    session,
    moved.map(({ found, at }) => asPinned(at, found, earlier[at]!.skillPath)),
    options,
  );
  const results = [...fetched];
  for (const [index, move] of moved.entries())
    results[move.at] = move.found = await closestNamesake(pinned[index]!, move.found, options.policy);
  const beside = await fetchLocked(
    session,
    moved.map(({ found, at }) => asPinned(at, found)),
    options,
  );
  for (const [index, { found, at }] of moved.entries()) {
    const [own, other] = [pinned[index]!, beside[index]!];
    if (own instanceof SkillmoatError || other instanceof SkillmoatError) continue;
    if (other.origin.skillPath === found.origin.skillPath && manifestOf(own)?.sha256 !== manifestOf(other)?.sha256)
      results[at] = gone(earlier[at]!, found);
  }
  return results;
}

/** Of the skills that have `found`'s name in its source, the one that is clearly most like `pinned`; else `found`. */
async function closestNamesake(pinned: Fetched, found: SourcedSkill, policy: Policy): Promise<SourcedSkill> {
  const { foundIn, name, origin } = found;
  const was = pinned instanceof SkillmoatError ? undefined : manifestOf(pinned);
  if (!was || !foundIn || origin.wholePlugin || was.sha256 === manifestOf(found)?.sha256) return found;
  const offers = (await foundIn.discover()).filter((offer) => folderName(offer.name) === folderName(name));
  const rivals = await inBatches(offers, (offer) => foundIn.read(offer, { limits: limitsOf(policy) }).catch(asResult));
  const readable = [found, ...rivals.flatMap((rival) => (rival instanceof SkillmoatError ? [] : rival))];
  const distinct = Array.from(groupBy(readable, (skill) => manifestOf(skill)?.sha256).values(), ([first]) => first);
  const texts = distinct.flatMap((skill) => manifestOf(skill) ?? []).map((file) => ({ ...file, path: file.sha256 }));
  const closest = renamesAmong([was], texts).get(was.path);
  return distinct.find((skill) => manifestOf(skill)?.sha256 === closest) ?? found;
}

const manifestOf = ({ bundle }: SourcedSkill) => fileOf(bundle, manifestName);

/** Why an update needs consent, if the skill is in another folder and has little of its text. Only a person can tell a rewrite from a namesake. */
export function doubtfulMove(
  earlier: Origin,
  before: Bundle | undefined,
  { origin, bundle }: SourcedSkill,
): string | undefined {
  const [was, now] = [before && fileOf(before, manifestName), fileOf(bundle, manifestName)];
  if (!hasOtherFolder(earlier, origin) || !was || !now || keepsMostLines(was, now)) return undefined;
  const [from, to] = [earlier, origin].map(({ skillPath }) => parentPath(skillPath!) || '.');
  return `it is now in ${to}, not ${from}, and mostly has other text, so it may be a different skill`;
}

function hasOtherFolder({ skillPath: was }: Origin, { skillPath: now }: Origin): boolean {
  return Boolean(was && now && was !== now);
}

function gone(earlier: Origin, { name, origin }: SourcedSkill): SkillmoatError {
  const [from, to] = [earlier, origin].map(({ skillPath }) => parentPath(skillPath!));
  return new SkillmoatError(
    'skill_gone',
    `${earlier.source} no longer has ${from}, and the ${name} in ${to} is a different skill (\`add\` takes that one with \`--skill ${shellWord(`./${to}`)}\`)`,
  );
}
