import { basename } from 'node:path';
import { pointsOutside } from '../install/needs/updates.ts';
import type { Context } from '../settings/context.ts';
import { manifestBytes, type Bundle } from '../skill/bundle.ts';
import { withSources } from '../sources/session.ts';

/** The files of its repository that a skill needs, and lacks when its folder is shared alone. One sentence for each. */
export async function leftOutside(context: Context, folder: string, bundle: Bundle): Promise<string[]> {
  const name = basename(folder);
  if (!pointsOutside(name, manifestBytes(bundle))) return [];
  const [{ skillsInPlace }, { unreachedPaths }] = await Promise.all([
    import('../install/needs/in-place.ts'),
    import('../install/needs/unmet-in-source.ts'),
  ]);
  const quiet = { ...context, offline: true, warn: () => {} };
  const member = { name, skill: skillsInPlace(quiet)(folder, name, bundle) };
  return withSources(quiet, (session) => unreachedPaths(session, member));
}
