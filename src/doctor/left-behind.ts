import { basename, dirname, join } from 'node:path';
import { hasManifest } from '../agents/candidates.ts';
import type { CatalogSkill } from '../catalog/catalog.ts';
import { SkillmoatError } from '../error.ts';
import { realPath } from '../files/read.ts';
import type { GatheredSkill } from '../install/needs/gathered.ts';
import { skillsInPlace } from '../install/needs/in-place.ts';
import { unmetInSource } from '../install/needs/unmet-in-source.ts';
import { pointsOutside, recordsNoNeeds } from '../install/needs/updates.ts';
import { wantedOf } from '../install/plan/locked-bundles.ts';
import { sourceFolder } from '../project/lock-entry.ts';
import type { Context } from '../settings/context.ts';
import { manifestBytes, type Bundle } from '../skill/bundle.ts';
import { parentPath } from '../skill/tree/tree.ts';
import { asResult, fetchLocked } from '../sources/fetch-locked.ts';
import { withSources, type Session } from '../sources/session.ts';
import type { Pins } from '../trust/pins.ts';

/**
 * What stayed in the source of a skill that is linked, or was locked without what it needs. No host is asked, so it
 * finds nothing where the source is neither a folder nor in the cache.
 */
export function leftBehindCheck(context: Context, pins: Pins, hasSkill: (name: string) => boolean) {
  const offline = { ...context, offline: true, warn: () => {} };
  const inPlace = skillsInPlace(offline);
  return async ({ name, path, realPath: real, fromAccount }: CatalogSkill, bundle: Bundle): Promise<string[]> => {
    const { entry, scope } = pins.at(path, name)?.pin ?? {};
    const isLink = !entry && !fromAccount && real !== join(realPath(dirname(path)), basename(path));
    const isBare =
      entry &&
      (entry.noDeps || entry.excludedNeeds || (recordsNoNeeds(entry) && pointsOutside(name, manifestBytes(bundle))));
    if (!isLink && !isBare) return [];

    const inSource = async (session: Session): Promise<GatheredSkill> => {
      if (!entry) return { name, skill: inPlace(real, name, bundle) };
      const ownFolder = parentPath(entry.skillPath ?? '') === '' && sourceFolder(scope!, entry);
      if (ownFolder && hasManifest(ownFolder)) return { name, skill: inPlace(ownFolder, name, bundle) };
      const wanted = { ...wantedOf(name, entry, 'pinned'), adaptation: undefined };
      const [skill] = await fetchLocked(session, [wanted], { root: scope!.root, policy: [] });
      if (skill instanceof SkillmoatError) throw skill;
      return { name, skill: skill! };
    };
    const found = await withSources(offline, async (session) =>
      unmetInSource(session, await inSource(session), { places: [path], hasSkill, brought: entry?.brought }),
    ).catch(asResult);
    return found instanceof SkillmoatError ? [] : found;
  };
}
