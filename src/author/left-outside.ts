import { basename } from 'node:path';
import { nothingAtHand } from '../install/needs/at-hand.ts';
import { gather } from '../install/needs/gather.ts';
import { skillsInPlace } from '../install/needs/in-place.ts';
import { unreachedPaths } from '../install/needs/unmet-in-source.ts';
import { pointsOutside } from '../install/needs/updates.ts';
import type { Context } from '../settings/context.ts';
import { manifestBytes, type Bundle } from '../skill/bundle.ts';
import { withSources } from '../sources/session.ts';

/** What a skill needs from its repository, and lacks when its folder is shared alone. */
export interface LeftOutside {
  /** One sentence for each file. */
  paths: string[];
  skills: string[];
}

export type LeftOutsideFinder = (folder: string, bundle: Bundle) => Promise<LeftOutside>;

/** Each repository is opened once. */
export function leftOutsideFinder(context: Context): LeftOutsideFinder {
  const quiet = { ...context, offline: true, warn: () => {} };
  const inPlace = skillsInPlace(quiet);
  return async (folder, bundle) => {
    const name = basename(folder);
    if (!pointsOutside(name, manifestBytes(bundle))) return { paths: [], skills: [] };
    const member = { name, skill: inPlace(folder, name, bundle) };
    return withSources(quiet, async (session) => {
      const [gathered] = await gather(session, [member], { atHand: nothingAtHand, root: context.cwd, policy: [] });
      return { paths: await unreachedPaths(session, member), skills: gathered!.skill.needs!.skills };
    });
  };
}
