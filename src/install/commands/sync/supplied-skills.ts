import { posix } from 'node:path';
import { hasCode, SkillmoatError } from '../../../error.ts';
import { withoutCredentials } from '../../../net/address-names.ts';
import { limitsOf, type Policy } from '../../../policy/policy.ts';
import type { Lock } from '../../../project/lock-file.ts';
import type { Context } from '../../../settings/context.ts';
import { folderName } from '../../../skill/names.ts';
import { isWithin, parentPath } from '../../../skill/tree/tree.ts';
import { fetchLocked } from '../../../sources/fetch-locked.ts';
import { withFetchedSkills } from '../../../sources/fetch-skills.ts';
import { inBatches } from '../../../sources/in-batches.ts';
import type { Supply } from '../../../sources/kinds/npm/dependencies.ts';
import { openInstalled, type Package } from '../../../sources/kinds/npm/installed-package.ts';
import { matchOffers } from '../../../sources/match-offers.ts';
import { listOffers } from '../../../sources/select.ts';
import { withSources, type Session } from '../../../sources/session.ts';
import { assertSourceAllowed } from '../../../sources/source-policy.ts';
import type { GitSource, Offer, SourcedSkill } from '../../../sources/source.ts';
import type { AtHand } from '../../needs/at-hand.ts';
import { dependantsOf, withAllNeeded } from '../../needs/dependants.ts';
import { gather } from '../../needs/gather.ts';
import { wantedOf } from '../../plan/locked-bundles.ts';
import type { PackageFilter } from './filter.ts';

export interface SuppliedSkill {
  skill: SourcedSkill;
  /** The package that ships it or asks for it, which is what filters match. */
  supplier: string;
  /** Of skills with one name, the lowest wins. */
  distance: number;
}

export interface SyncSettings {
  root: string;
  policy: Policy;
  lock: Lock;
  wanted: PackageFilter;
  /** What `exclude` lets through. A skill that a wanted one needs comes too, although `include` does not name it. */
  allowed: PackageFilter;
  atHand: AtHand;
}

/** A skill that a package ships beats any that is only asked for. */
const remoteDistance = 1_000_000;
/** Either beats one that another skill merely needs. */
const neededDistance = 2 * remoteDistance;

/** The wanted skills of installed packages. One that several packages lead to is read once. */
export async function shippedSkills(
  context: Context,
  packages: readonly Supply<Package>[],
  settings: SyncSettings,
): Promise<SuppliedSkill[]> {
  const { root, policy, wanted } = settings;
  const supplied: SuppliedSkill[] = [];
  const seen = new Set<string>();
  for (const { from, via, skills, depth } of packages.toSorted((a, b) => a.depth - b.depth)) {
    if (!wanted(from.name)) continue;
    const source = openInstalled(context, from, via);
    const offers = skills.length > 0 ? await source.discover() : [];
    const named = skills.flatMap((name) => {
      const matches = matchOffers(offers, name);
      if (matches.length === 0) context.warn(`${from.name} has no skill "${name}", which a "skills" field asks for`);
      return matches;
    });
    const visible = skills.length > 0 ? named : await listOffers(context, source).catch(asNone);
    const chosen = visible.filter(({ name, path }) => {
      const place = `${from.folder}/${path}`;
      return wanted(from.name, name) && !seen.has(place) && seen.add(place);
    });
    if (chosen.length > 0) assertSourceAllowed(policy, { kind: 'npm', package: from.name }, root);
    const read = await inBatches(chosen, (offer) => {
      context.progress(`Reading ${offer.name}`);
      return source.read(offer, { limits: limitsOf(policy) });
    });
    const complete = await withSources(context, (session) => withNeeded(session, read, from.name, settings));
    supplied.push(...complete.map((skill) => suppliedBy(from.name, skill, depth)));
  }
  return supplied;
}

/** The wanted skills of the git sources in `skills` fields. Locked ones stay at their commits; `update` moves them. */
export async function requestedSkills(
  context: Context,
  remotes: readonly Supply<GitSource>[],
  settings: SyncSettings,
): Promise<SuppliedSkill[]> {
  const supplied: SuppliedSkill[] = [];
  for (const [index, remote] of remotes.toSorted((a, b) => a.depth - b.depth).entries()) {
    const { via = '.' } = remote;
    const skills = remote.skills.filter((name) => settings.wanted(via, name));
    if (!settings.wanted(via) || (skills.length === 0 && remote.skills.length > 0)) continue;
    for (const skill of await fetchRequested(context, { ...remote, via, skills }, settings))
      supplied.push(suppliedBy(via, { ...skill, origin: { ...skill.origin, via } }, remoteDistance + index));
  }
  return supplied;
}

function suppliedBy(supplier: string, skill: SourcedSkill, distance: number): SuppliedSkill {
  return { skill, supplier, distance: distance + (skill.needs?.neededBy ? neededDistance : 0) };
}

async function withNeeded(
  session: Session,
  skills: readonly SourcedSkill[],
  supplier: string,
  { root, policy, atHand, allowed }: SyncSettings,
): Promise<SourcedSkill[]> {
  const members = skills.map((skill) => ({ name: skill.name, skill }));
  const leavesOut = (name: string) => !allowed(supplier, name);
  return (await gather(session, members, { root, policy, atHand, leavesOut })).map(({ skill }) => skill);
}

async function fetchRequested(
  context: Context,
  { from, skills, via: supplier }: Supply<GitSource> & { via: string },
  settings: SyncSettings,
): Promise<SourcedSkill[]> {
  const { root, policy, lock } = settings;
  const isCalled = (word: string, name: string, skillPath = '') =>
    folderName(word) === folderName(name) || word === posix.basename(parentPath(skillPath));
  const locked = [...lock.skills].filter(([name, { via, source, ref, skillPath }]) => {
    const place = from.refAndPath ?? from.subpath ?? '';
    const path = from.refAndPath ? `${ref}/${skillPath}` : (skillPath ?? '');
    return (
      via !== undefined &&
      source === (from.repository ?? withoutCredentials(from.url)) &&
      (from.refAndPath !== undefined || ref === from.ref) &&
      isWithin(place, path) &&
      (skills.length === 0 || skills.some((word) => isCalled(word, name, skillPath)))
    );
  });
  const asked = locked.flatMap(([name]) => (settings.wanted(supplier, name) ? name : []));
  const kept = [...withAllNeeded(lock, asked)].flatMap((name) => {
    const entry = lock.skills.get(name);
    return entry?.via !== undefined && settings.allowed(supplier, name) ? { name, entry } : [];
  });
  const wanted = kept.map(({ name, entry }) => wantedOf(name, entry, 'pinned'));
  const results = await withSources(context, (session) => fetchLocked(session, wanted, { root, policy }));
  const pinned = results.map((result, index): SourcedSkill => {
    if (result instanceof SkillmoatError) throw result;
    const { name, entry } = kept[index]!;
    const neededBy = entry.dependency ? { name: dependantsOf(lock, name)[0] ?? supplier } : undefined;
    return { ...result, needs: { skills: entry.needs ?? [], neededBy, seeAlso: [], unmet: [] } };
  });
  const others = skills.filter((word) => !locked.some(([name, { skillPath }]) => isCalled(word, name, skillPath)));
  if (locked.length > 0 && others.length === 0) return pinned;
  const fresh = await withFetchedSkills(context, from, { policy, skills: others, all: true }, (found, session) =>
    withNeeded(
      session,
      found.filter(({ name }) => settings.wanted(supplier, name)),
      supplier,
      settings,
    ),
  );
  return [...pinned, ...fresh.filter(({ name }) => !pinned.some((skill) => skill.name === name))];
}

/** Most packages have no skills, and that is no error here. */
function asNone(error: unknown): Offer[] {
  if (hasCode(error, 'no_skills')) return [];
  throw error;
}
