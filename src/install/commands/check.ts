import { placesInUse } from '../../project/link-stand-ins.ts';
import { changesIn } from '../../project/litter.ts';
import { isPinned, shownAddress, sourceFolder, type PinnedEntry } from '../../project/lock-entry.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import { isFolder, overallStatus, placementStatuses, type PlacementStatus } from '../../project/status.ts';
import type { Context } from '../../settings/context.ts';
import type { FileChange } from '../../skill/digest.ts';
import { refusalFinder } from '../../trust/refusals-here.ts';
import { patchProblem } from '../patches/patch-problem.ts';
import { copyOf } from '../plan/candidate.ts';
import { lockedBundles } from '../plan/locked-bundles.ts';
import { withLitterFromSource } from '../plan/unlisted-litter.ts';
import { list, type ListedSkill } from './list.ts';
import { selectLocked, type LockedSelection, type Selected } from './locked-selection.ts';
import { findUpstream, type Upstream } from './upstream.ts';

export interface Checked {
  name: string;
  scope: Scope['kind'];
  /** For a skill that is in no lock, which is reported only if it is refused, its folder. */
  source: string;
  /** Whether there is nothing to report. A newer tag alone does not count. */
  ok: boolean;
  status: 'ok' | 'modified' | 'missing' | 'unpinned' | 'unmanaged';
  /** Each place that is missing or differs from the lock, with its changed files where the pinned ones can be had. */
  places: { path: string; status: PlacementStatus['status']; files?: FileChange[] }[];
  /** Absent for an unpinned skill, and with `localOnly` unless its source is a folder. */
  upstream?: Omit<Upstream, 'skill'>;
  /** Its source is a folder that has changed, so agents load an older copy. */
  stale?: boolean;
  /** Why its patch file and its entry disagree. */
  brokenPatch?: string;
  /** Why policy or the team no longer permits it. */
  refusals: string[];
}

export interface CheckOptions extends LockedSelection {
  /** Compare the disk with the lock, and ask no source for updates. */
  localOnly?: boolean;
}

/** Rehashes every locked skill and asks its source for news. It changes nothing. */
export async function check(context: Context, options: CheckOptions = {}): Promise<Checked[]> {
  const results: Checked[] = [];
  const selection = await selectLocked(context, options);
  const refused = await refusedSkills(context, options, selection);
  for (const selected of selection) results.push(...(await checkScope(context, selected, options, refused)));
  for (const { name, scope, path, source, refusals = [] } of options.skills?.length ? [] : refused)
    if (source === null)
      results.push({ name, scope, source: path, ok: false, status: 'unmanaged', places: [], refusals });
  return results;
}

/** As `list` has them. A project without a lock is looked at too, since a skill may have been pasted into it. */
async function refusedSkills(
  context: Context,
  { global }: CheckOptions,
  selection: Selected[],
): Promise<ListedSkill[]> {
  if (!(await refusalFinder(context))) return [];
  const ofProject = global ? [] : await list(context);
  const ofUser =
    global || selection.some(({ scope }) => scope.kind === 'global') ? await list(context, { global: true }) : [];
  return [...ofProject, ...ofUser].filter(({ refusals }) => refusals);
}

async function checkScope(
  context: Context,
  { scope, policy, entries }: Selected,
  { localOnly }: CheckOptions,
  refused: ListedSkill[],
): Promise<Checked[]> {
  const pinned = entries.filter((pair): pair is [string, PinnedEntry] => isPinned(pair[1]));
  const placements = new Placements(context, scope);
  const hasFolderHere = ([, entry]: [string, PinnedEntry]) =>
    !entry.marketplace && isFolder(sourceFolder(scope, entry) ?? '');
  const hashAll = async () => {
    // The sources are asked first, so that they answer while the files are hashed.
    await new Promise((resolve) => setImmediate(resolve));
    const listed = await withLitterFromSource(context, scope, policy, pinned);
    return new Map(
      listed.map(([name, entry]) => [name, placementStatuses(entry, placesInUse(context, placements, name, entry))]),
    );
  };
  const [upstreams, statuses] = await Promise.all([
    findUpstream(context, scope, policy, localOnly ? pinned.filter(hasFolderHere) : pinned),
    hashAll(),
  ]);

  const edited = pinned.filter(([name]) => overallStatus(statuses.get(name)!) === 'modified');
  const bundles = await lockedBundles(context, scope, policy, edited);
  const originals = new Map(edited.map(([name], index) => [name, bundles[index]]));

  return entries.map(([name, entry]): Checked => {
    const common = { name, scope: scope.kind, source: shownAddress(entry.source) };
    const { refusals = [] } =
      refused.find((skill) => skill.name === name && skill.scope === scope.kind && skill.source) ?? {};
    if (!isPinned(entry)) return { ...common, ok: false, status: 'unpinned', places: [], refusals };
    const bundle = originals.get(name);
    const places = statuses
      .get(name)!
      .filter(({ status }) => status !== 'ok')
      .map(({ path, status, isReduced }) => {
        if (!bundle || !isFolder(path)) return { path, status };
        const { files } = copyOf({ name, skill: { name: entry.originalName ?? name, bundle } }, isReduced);
        return {
          path,
          status,
          files: changesIn(path, files),
        };
      });
    const { skill: _skill, ...upstream } = upstreams.get(name) ?? { state: 'current' };
    const brokenPatch = patchProblem(scope, name, entry);
    const ok =
      !brokenPatch &&
      places.length === 0 &&
      refusals.length === 0 &&
      (upstream.state === 'current' || upstream.state === 'pinned');
    return {
      ...common,
      ok,
      status: overallStatus(statuses.get(name)!),
      places,
      brokenPatch,
      upstream: upstreams.has(name) ? upstream : undefined,
      stale: upstream.state === 'update' && entry.sourceType === 'local',
      refusals,
    };
  });
}
