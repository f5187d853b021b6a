import { SkillmoatError } from '../../error.ts';
import type { LockEntry } from '../../project/lock-entry.ts';
import type { Context } from '../../settings/context.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { fetchLocked, type LockedOptions } from '../../sources/fetch-locked.ts';
import { sourceOf } from '../../sources/kinds/registry.ts';
import { withSources } from '../../sources/session.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { wantedOf } from '../plan/locked-bundles.ts';

/** The hash is of the files' bytes, so versions have to be fetched to be compared. */
const versionsAtOnce = 10;

/** The version that the `skills` CLI copied before it was edited, by the hash in its entry. Failing that, the newest. */
export function peerBase(
  context: Context,
  options: LockedOptions,
  name: string,
  entry: LockEntry,
): Promise<SourcedSkill> {
  const hash = entry.computedHash ?? entry.skillFolderHash;
  const isCopied = (skill: SourcedSkill | SkillmoatError | undefined): skill is SourcedSkill =>
    !(skill instanceof SkillmoatError) && hash !== undefined && [skill?.computedHash, skill?.treeId].includes(hash);

  return withSources(context, async (session) => {
    const wanted = wantedOf(name, entry, 'newest');
    const results = await fetchLocked(session, [wanted], options);
    const copied = results.find(isCopied);
    if (copied) return copied;

    const newest = results[0]!;
    const origin = newest instanceof SkillmoatError ? entry : newest.origin;
    const [source, skillPath] = [sourceOf(entry, options.root), entry.skillPath ?? origin.skillPath];
    const commits =
      hash && source.kind === 'git' && skillPath ? await session.mirror(source.url).history(parentPath(skillPath)) : [];
    for (let start = 0; start < commits.length; start += versionsAtOnce) {
      const versions = commits
        .slice(start, start + versionsAtOnce)
        .map(({ id }) => ({ ...wanted, origin: { ...origin, skillPath, commit: id } }));
      const found = (await fetchLocked(session, versions, options)).find(isCopied);
      if (found) return found;
    }
    if (newest instanceof SkillmoatError) throw newest;
    context.warn(
      `the version that ${name} was copied from is not in its source, so the patch holds every difference from the newest`,
    );
    return newest;
  });
}
