import { posix } from 'node:path';
import { hasCode, SkillmoatError } from '../../../error.ts';
import { limitsOf, type Policy } from '../../../policy/policy.ts';
import type { Lock } from '../../../project/lock-file.ts';
import type { Context } from '../../../settings/context.ts';
import { folderName } from '../../../skill/names.ts';
import { isWithin, parentPath } from '../../../skill/tree/tree.ts';
import { withoutCredentials } from '../../../sources/address.ts';
import { fetchLocked } from '../../../sources/fetch-locked.ts';
import { fetchSkills } from '../../../sources/fetch-skills.ts';
import { inBatches } from '../../../sources/in-batches.ts';
import type { Supply } from '../../../sources/kinds/npm/dependencies.ts';
import { openInstalled, type Package } from '../../../sources/kinds/npm/installed-package.ts';
import { matchOffers } from '../../../sources/match-offers.ts';
import { listOffers } from '../../../sources/select.ts';
import { withSources } from '../../../sources/session.ts';
import { assertSourceAllowed } from '../../../sources/source-policy.ts';
import type { GitSource, Offer, SourcedSkill } from '../../../sources/source.ts';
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
}

/** A skill that a package ships beats any that is only asked for. */
const remoteDistance = 1_000_000;

/** The wanted skills of installed packages. One that several packages lead to is read once. */
export async function shippedSkills(
  context: Context,
  packages: readonly Supply<Package>[],
  { root, policy, wanted }: SyncSettings,
): Promise<SuppliedSkill[]> {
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
    supplied.push(...read.map((skill) => ({ skill, supplier: from.name, distance: depth })));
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
    for (const skill of await fetchRequested(context, remote.from, skills, settings)) {
      if (settings.wanted(via, skill.name))
        supplied.push({
          skill: { ...skill, origin: { ...skill.origin, via } },
          supplier: via,
          distance: remoteDistance + index,
        });
    }
  }
  return supplied;
}

async function fetchRequested(
  context: Context,
  from: GitSource,
  skills: string[],
  { root, policy, lock }: SyncSettings,
): Promise<SourcedSkill[]> {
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
  const wanted = locked.map(([name, entry]) => wantedOf(name, entry, 'pinned'));
  const pinned = (await withSources(context, (session) => fetchLocked(session, wanted, { root, policy }))).map(
    (result) => {
      if (result instanceof SkillmoatError) throw result;
      return result;
    },
  );
  const others = skills.filter((word) => !locked.some(([name, { skillPath }]) => isCalled(word, name, skillPath)));
  if (locked.length > 0 && others.length === 0) return pinned;
  return [...pinned, ...(await fetchSkills(context, from, { policy, skills: others, all: true }))];
}

/** Most packages have no skills, and that is no error here. */
function asNone(error: unknown): Offer[] {
  if (hasCode(error, 'no_skills')) return [];
  throw error;
}
