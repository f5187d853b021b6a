import { basename } from 'node:path';
import { nothingAtHand } from '../install/needs/at-hand.ts';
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

export async function leftOutside(context: Context, folder: string, bundle: Bundle): Promise<LeftOutside> {
  const name = basename(folder);
  if (!pointsOutside(name, manifestBytes(bundle))) return { paths: [], skills: [] };
  const [{ gather }, { skillsInPlace }, { unreachedPaths }] = await Promise.all([
    import('../install/needs/gather.ts'),
    import('../install/needs/in-place.ts'),
    import('../install/needs/unmet-in-source.ts'),
  ]);
  const quiet = { ...context, offline: true, warn: () => {} };
  const member = { name, skill: skillsInPlace(quiet)(folder, name, bundle) };
  return withSources(quiet, async (session) => {
    const [gathered] = await gather(session, [member], { atHand: nothingAtHand, root: context.cwd, policy: [] });
    return { paths: await unreachedPaths(session, member), skills: gathered!.skill.needs!.skills };
  });
}
