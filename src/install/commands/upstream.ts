import { SkillmoatError } from '../../error.ts';
import type { Policy } from '../../policy/policy.ts';
import { type LockEntry } from '../../project/lock-entry.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { executablesOf } from '../../skill/digest.ts';
import { asResult, fetchLocked, type LockedOptions } from '../../sources/fetch-locked.ts';
import { inParallel, sourcesAtOnce } from '../../sources/in-batches.ts';
import { newerTags } from '../../sources/kinds/git/newer-tags.ts';
import { sourceOf } from '../../sources/kinds/registry.ts';
import { withSources, type Session } from '../../sources/session.ts';
import { assertSourceAllowed } from '../../sources/source-policy.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { groupBy } from '../../text/order.ts';
import { gatherUpdates, mayLackSomething, recordsNoNeeds } from '../needs/updates.ts';
import { unpatched } from '../patches/unpatched.ts';
import { wantedOf } from '../plan/locked-bundles.ts';
import { withoutNamesakes } from '../plan/namesakes.ts';

/** How a locked skill stands against its source. */
export interface Upstream {
  /**
   * `pinned` is locked to a commit, which never changes. `moved-tag` is an alarm and no update. `vanished` is no longer
   * in its source. `refused` is a source or version that policy or a limit rules out.
   */
  state: 'current' | 'pinned' | 'update' | 'moved-tag' | 'vanished' | 'unreachable' | 'refused';
  /** The commit that the source has now. */
  commit?: string;
  message?: string;
  /** For a skill pinned to a tag, newest first. */
  newerTags?: string[];
  /** The new version, for an `update`. */
  skill?: SourcedSkill;
  /** For a skill that is not locked, the plugin that has gained it. */
  plugin?: string;
}

/**
 * Asks each source once what it has now. Files are fetched only where the commit has moved. A skill that an update
 * newly needs is among the results too. With `completing`, a skill that was locked without what it needs has an update.
 */
export function findUpstream(
  context: Context,
  scope: Scope,
  policy: Policy,
  asLocked: readonly [string, LockEntry][],
  completing = false,
): Promise<Map<string, Upstream>> {
  const locked = asLocked.map(([name, entry]): [string, LockEntry] => [name, unpatched(entry)]);
  return withSources(context, async (session) => {
    const found = new Map<string, Upstream>();
    const isListed = locked.some(([, entry]) => entry.marketplace);
    const entries = isListed ? await asListedNow(session, { root: scope.root, policy }, locked, found) : locked;
    const byVersion = [
      ...groupBy(entries, ([, { sourceType, source, sourceUrl, ref, commit }]) =>
        [sourceType, source, sourceUrl, ref, commit].join(' '),
      ).values(),
    ];
    const ask = async (version: (typeof byVersion)[number]) => {
      const upstream = await compareRefs(session, scope, policy, version[0][1]).catch((error: unknown) =>
        failed(asResult(error)),
      );
      if (upstream) for (const [name] of version) found.set(name, upstream);
    };
    await inParallel(byVersion, ask, sourcesAtOnce);

    const placements = new Placements(context, scope);
    const isSettled = (name: string) => ['current', 'pinned'].includes(found.get(name)!.state);
    const unsettled = entries.filter(
      ([name, entry]) =>
        !found.has(name) || (completing && isSettled(name) && mayLackSomething(placements, name, entry)),
    );
    const newest = await fetchLocked(
      session,
      unsettled.map(([name, entry]) => wantedOf(name, entry, found.has(name) ? 'pinned' : 'newest')),
      { root: scope.root, policy },
    );
    const pins = unsettled.map(([, entry]) => entry);
    const fetched = await withoutNamesakes(session, newest, pins, { root: scope.root, policy });
    const versions = unsettled.flatMap(([name, entry], index) => {
      const skill = fetched[index]!;
      if (!found.has(name)) found.set(name, skill instanceof SkillmoatError ? failed(skill) : { state: 'current' });
      if (skill instanceof SkillmoatError) return [];
      return !completing && recordsNoNeeds(entry) && isSame(entry, skill) ? [] : { name, entry, skill };
    });
    const entryOf = new Map(entries);
    for (const { name, skill, plugin } of await gatherUpdates(session, scope, policy, versions)) {
      const entry = entryOf.get(name);
      if (!entry || !isSame(entry, skill) || ((completing || entry.missingNeeds) && !hasSameNeeds(entry, skill)))
        found.set(name, { state: 'update', commit: skill.origin.commit, skill, ...(plugin && { plugin }) });
    }
    return found;
  });
}

/** The entries, each at the ref that its marketplace names now. One that cannot be looked up goes to `found` instead. */
async function asListedNow(
  session: Session,
  options: LockedOptions,
  locked: readonly [string, LockEntry][],
  found: Map<string, Upstream>,
): Promise<[string, LockEntry][]> {
  const listedRef = (await import('../../sources/marketplace/listed-ref.ts')).listedRefs(session, options);
  const entries: [string, LockEntry][] = [];
  for (const [name, entry] of locked) {
    const ref = entry.marketplace ? await listedRef(entry, entry.marketplace).catch(asResult) : entry.ref;
    if (ref instanceof SkillmoatError) found.set(name, failed(ref));
    else entries.push([name, ref === entry.ref ? entry : { ...entry, ref, commit: undefined }]);
  }
  return entries;
}

/** What the refs alone tell; `undefined` if the files must be compared. */
async function compareRefs(
  session: Session,
  scope: Scope,
  policy: Policy,
  entry: LockEntry,
): Promise<Upstream | undefined> {
  const { ref, refType, commit } = entry;
  if (!commit) return undefined;
  if (refType === 'commit') return { state: 'pinned' };
  const source = sourceOf(entry, scope.root);
  if (source.kind !== 'git') return undefined;
  assertSourceAllowed(policy, source, scope.root);
  session.context.progress(`Checking ${entry.source}`);
  const refs = await session.mirror(source.url).refs({ nothingElse: true });
  if (refType !== 'tag' || !ref)
    return refs.get(ref ? `refs/heads/${ref}` : 'HEAD') === commit ? { state: 'current' } : undefined;

  const now = refs.get(`refs/tags/${ref}`) ?? refs.get(ref);
  const newer = { newerTags: entry.marketplace ? [] : newerTags(ref, refs.keys()) };
  if (now === commit) return { state: 'current', ...newer };
  const message = `the tag ${ref} was ${now ? `moved from ${commit.slice(0, 7)} to ${now.slice(0, 7)}` : 'deleted'} after it was pinned`;
  return { state: 'moved-tag', commit: now, message, ...newer };
}

function isSame(entry: LockEntry, { bundle, origin }: SourcedSkill): boolean {
  const keepsModes = origin.commit !== undefined || process.platform !== 'win32';
  const sameModes = !keepsModes || executablesOf(bundle.files).join('\n') === (entry.executables ?? []).join('\n');
  return bundle.digest === entry.digest && sameModes && (origin.skillPath === entry.skillPath || !entry.skillPath);
}

/** That a needed skill can no longer be had makes no update. */
function hasSameNeeds({ needs: locked = [] }: LockEntry, { needs }: SourcedSkill): boolean {
  return String(locked.filter((name) => !needs?.missing?.includes(name))) === String(needs?.skills ?? '');
}

function failed(error: SkillmoatError): Upstream {
  const isGone = error.code === 'skill_gone' || error.code === 'ref_not_found';
  const state = isGone ? 'vanished' : error.kind === 'refused' ? 'refused' : 'unreachable';
  return { state, message: error.message };
}
