import { hasCode, SkillmoatError } from '../../error.ts';
import type { Policy } from '../../policy/policy.ts';
import type { LockEntry, PinnedEntry } from '../../project/lock-entry.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import { isFolder } from '../../project/status.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { readFolderBundle } from '../../skill/tree/read-bundle.ts';
import { adaptationOf } from '../../sources/adapt/adaptation.ts';
import { cachedContent } from '../../sources/content-cache.ts';
import { asResult, fetchLocked, type Wanted } from '../../sources/fetch-locked.ts';
import { withSources } from '../../sources/session.ts';
import type { Origin } from '../../sources/source.ts';

/** A locked skill as something to fetch: at its pinned commit, or at the newest that its ref allows. */
export function wantedOf(name: string, entry: LockEntry, version: 'pinned' | 'newest'): Wanted {
  const origin: Origin = version === 'pinned' ? entry : { ...entry, commit: undefined, version: undefined };
  const adaptation = version === 'pinned' ? adaptationOf(entry) : undefined;
  return { name: entry.originalName ?? name, origin, skipLinks: entry.skipLinks, adaptation };
}

/** The pinned files of locked skills, from an unedited copy, the cache or the source; `undefined` where none has them. */
export async function lockedBundles(
  context: Context,
  scope: Scope,
  policy: Policy,
  entries: readonly [string, PinnedEntry][],
): Promise<(Bundle | undefined)[]> {
  const placements = new Placements(context, scope);
  const bundles: (Bundle | undefined)[] = [];
  for (const [name, entry] of entries)
    bundles.push(
      (await installedBundle(placements.of(name, entry)[0]!.path, entry)) ?? cachedContent(context, entry.digest),
    );

  const gaps = entries.flatMap(([name, entry], index) =>
    bundles[index] ? [] : [{ index, entry, wanted: wantedOf(name, entry, 'pinned') }],
  );
  if (gaps.length === 0) return bundles;
  const fetched = await withSources(context, (session) =>
    fetchLocked(
      session,
      gaps.map(({ wanted }) => wanted),
      { root: scope.root, policy },
    ),
  );
  gaps.forEach(({ index, entry }, gap) => {
    const skill = fetched[gap]!;
    if (!(skill instanceof SkillmoatError) && skill.bundle.digest === entry.digest) bundles[index] = skill.bundle;
  });
  return bundles;
}

/** An installed copy's files, if they are exactly the pinned ones. */
export async function installedBundle(folder: string, { digest }: PinnedEntry): Promise<Bundle | undefined> {
  const unlessGone = (error: unknown) => (hasCode(error, 'ENOENT', 'EACCES') ? undefined : asResult(error));
  const bundle = isFolder(folder) ? await readFolderBundle(folder, { skipLitter: true }).catch(unlessGone) : undefined;
  return bundle instanceof SkillmoatError || bundle?.digest !== digest ? undefined : bundle;
}
