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
import type { Offer, OpenSource, Origin, SourcedSkill } from '../../sources/source.ts';
import { groupBy, uniqueBy } from '../../text/order.ts';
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
 * another folder. A different skill that stood there already at the pinned commit is not this one, which may be gone.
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
  const namesakesOf = namesakeFinder(options.policy);
  const moves = await inBatches(moved, async (move) => ({ ...move, skills: await namesakesOf(move.found) }));
  // At the pinned commit: the skill itself, and then what stood where each namesake does now.
  const wanted = moves.flatMap(({ found, at, skills }) =>
    [earlier[at]!, ...skills.map(({ origin }) => origin)].map(({ skillPath }) => ({
      name: found.name,
      origin: { ...earlier[at]!, skillPath },
    })),
  );
  const pinned = await fetchLocked(session, wanted, options);
  const results = [...fetched];
  for (const { found, at, skills } of moves) {
    const [own, ...before] = pinned.splice(0, 1 + skills.length) as [Fetched, ...Fetched[]];
    if (own instanceof SkillmoatError) continue;
    const heirs = skills.filter(({ origin }, index) => {
      const then = before[index]!;
      const stoodThere = !(then instanceof SkillmoatError) && then.origin.skillPath === origin.skillPath;
      return !stoodThere || manifestHash(then) === manifestHash(own);
    });
    results[at] = heirs.length === 0 ? gone(earlier[at]!, found) : (likest(own, heirs) ?? several(earlier[at]!, heirs));
  }
  return results;
}

/** Gives a skill, and then the others of its name in its source. Each source is listed once. */
function namesakeFinder(policy: Policy): (found: SourcedSkill) => Promise<SourcedSkill[]> {
  const listings = new Map<OpenSource, Promise<Map<string, Offer[]>>>();
  return async (found) => {
    const { foundIn, name, origin } = found;
    if (!foundIn || origin.wholePlugin) return [found];
    if (!listings.has(foundIn))
      listings.set(
        foundIn,
        foundIn.discover().then((offers) => groupBy(offers, (offer) => folderName(offer.name))),
      );
    const named = (await listings.get(foundIn)!).get(folderName(name)) ?? [];
    const offers = named.filter(({ path }) => path !== parentPath(origin.skillPath!));
    const others = await inBatches(offers, (offer) =>
      foundIn.read(offer, { limits: limitsOf(policy) }).catch(asResult),
    );
    return [found, ...others.flatMap((other) => (other instanceof SkillmoatError ? [] : other))];
  };
}

/** The one whose SKILL.md is most like that of `pinned`, if that is beyond doubt. Copies of one text count once. */
function likest(pinned: SourcedSkill, skills: readonly SourcedSkill[]): SourcedSkill | undefined {
  const distinct = uniqueBy(skills, manifestHash);
  const was = manifestOf(pinned);
  if (distinct.length === 1 || !was) return distinct[0];
  const texts = distinct.flatMap((skill) => manifestOf(skill) ?? []).map((file) => ({ ...file, path: file.sha256 }));
  const closest = renamesAmong([was], texts).get(was.path);
  return distinct.find((skill) => manifestHash(skill) === closest);
}

const manifestHash = (skill: SourcedSkill) => manifestOf(skill)?.sha256;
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
    `${earlier.source} no longer has ${from}, and the ${name} in ${to} is a different skill (\`add\` takes that one with ${choiceOf(origin)})`,
  );
}

function several(earlier: Origin, heirs: readonly SourcedSkill[]): SkillmoatError {
  const choices = heirs.map(({ origin }) => choiceOf(origin));
  return new SkillmoatError(
    'skill_gone',
    `${earlier.source} no longer has ${parentPath(earlier.skillPath!)}, and has several of its name (\`add\` takes one with ${choices.join(' or ')})`,
  );
}

const choiceOf = ({ skillPath }: Origin) => `\`--skill ${shellWord(`./${parentPath(skillPath!)}`)}\``;
