import { hasCode, SkillmoatError, usageError } from '../../error.ts';
import { tooYoung } from '../../policy/refusals.ts';
import { isPinned, type LockEntry } from '../../project/lock-entry.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import { scopedCommand } from '../../project/scoped-command.ts';
import { isFolder } from '../../project/status.ts';
import type { Context } from '../../settings/context.ts';
import { patchOf } from '../../sources/adapt/adaptation.ts';
import { listSome, shellWord } from '../../text/wording.ts';
import { excluding, type Consent } from '../consent.ts';
import { troubleOf } from '../held-back.ts';
import { withDependencies } from '../needs/candidates.ts';
import { withAllNeeded } from '../needs/dependants.ts';
import { approvingHosts } from '../needs/host-consent.ts';
import { warnOfOrphans } from '../needs/orphans.ts';
import { membersOf, targetsOfMembers } from '../needs/plugin-members.ts';
import type { ShownPatch } from '../patches/shown-patch.ts';
import { unpatched } from '../patches/unpatched.ts';
import { withPatch } from '../patches/with-patch.ts';
import { describeEntry, installCandidates, type Outcome, type UpdateTest } from '../pipeline.ts';
import type { Candidate } from '../plan/candidate.ts';
import { withLocalEdits } from '../plan/local-edits.ts';
import { chooseTargets } from '../plan/targets.ts';
import { reviewCandidates, type Review } from '../review.ts';
import { selectLocked, type LockedSelection, type Selected } from './locked-selection.ts';
import { markStillRevoked } from './still-revoked.ts';
import { findUpstream, type Upstream } from './upstream.ts';

export interface DiffOptions extends LockedSelection {
  /** Move skills that are pinned to a tag to the newest tag of its series. */
  latest?: boolean;
  exclude?: readonly string[];
}

export interface UpdateOptions extends DiffOptions, Consent, UpdateTest {
  /** Merge local edits with the update. A conflict leaves the skill untouched. */
  merge?: boolean;
}

export interface Pending {
  /** One for each skill that would change. */
  reviews: Review[];
  /** The skills that would not, and why. */
  others: Outcome[];
  /** For each of those whose patch conflicts with the new version, what the update would be without it. */
  withoutPatch: Review[];
  /** How each patched skill differs from its source now. */
  patches: (ShownPatch & Pick<Outcome, 'name' | 'scope'>)[];
}

/** What `update` would bring, scanned and compared with what is installed. */
export async function diff(context: Context, options: DiffOptions = {}): Promise<Pending> {
  const pending: Pending = { reviews: [], others: [], withoutPatch: [], patches: [] };
  for (const selected of await selectLocked(context, options)) {
    const { candidates, others, conflicting } = await findUpdates(context, selected, options);
    const reviewed = (some: Candidate[]) =>
      reviewCandidates(context, selected.scope, selected.policy, selected.lock, some);
    pending.reviews.push(...(await reviewed(candidates)));
    pending.withoutPatch.push(...(await reviewed(conflicting)));
    pending.others.push(...others);
    for (const [name, entry] of selected.entries) {
      const patch = options.exclude?.includes(name) ? undefined : patchOf(entry);
      const shown = patch && (await import('../patches/shown-patch.ts')).shownPatch(selected.scope, patch);
      if (shown) pending.patches.push({ name, scope: selected.scope.kind, ...shown });
    }
  }
  return pending;
}

/**
 * Reviews and installs what changed upstream, keeping each skill's agents, mode and local edits. Skills that are named
 * are updated together or not at all.
 */
export async function update(context: Context, options: UpdateOptions = {}): Promise<Outcome[]> {
  if (options.merge && options.discard)
    throw usageError('--merge keeps local edits and --discard drops them; pass only one');
  const partial = !options.skills?.length;
  const outcomes: Outcome[] = [];
  for (const selected of await selectLocked(context, options)) {
    const { candidates, others } = await findUpdates(approvingHosts(context, options), selected, options);
    const placements = new Placements(context, selected.scope);
    const results: Outcome[] = [];
    const ready: Candidate[] = [];
    const skipped = ({ name }: Candidate, reason: string): Outcome => ({
      ...describeEntry(selected.scope, name, selected.lock.skills.get(name)),
      status: 'skipped',
      reason,
    });
    for (const candidate of candidates) {
      const result =
        options.discard || candidate.restoring
          ? candidate
          : await withLocalEdits(context, placements, selected, candidate, options.merge);
      // A plugin comes before the skills that it has gained.
      if (candidate.plugin && !ready.some(({ name }) => name === candidate.plugin)) continue;
      if (typeof result !== 'string') ready.push(result);
      else others.push({ ...skipped(candidate, result), ...(partial && { heldBack: { code: 'local_work' } }) });
    }
    const named = selected.entries.map(([name]) => name);
    const concerned = withAllNeeded(selected.lock, named, ready);
    const members = named.flatMap((name) => membersOf(selected.lock, name));
    const left = others.filter(({ name }) => concerned.has(name) || members.includes(name));
    const isStuck = ({ name, status }: Outcome) => !partial && concerned.has(name) && status !== 'unchanged';
    const stuck = left.filter(isStuck).map(({ name }) => name);
    const bond = stuck.some((name) => named.includes(name)) ? 'was named together with' : 'is updated only with';
    if (stuck.length > 0)
      results.push(...ready.map((candidate) => skipped(candidate, `it ${bond} ${listSome(stuck)}`)));
    else if (ready.length > 0)
      results.push(
        ...(await installCandidates(context, {
          ...options,
          ...selected,
          candidates: ready,
          partial,
          skipConflicts: partial || ready.length === 1,
          without: excluding,
        })),
      );
    outcomes.push(...(await markStillRevoked(context, selected, [...results, ...left])));
    if (!options.dryRun && ready.length > 0) warnOfOrphans(context, selected.scope, selected.lock);
  }
  return outcomes;
}

async function findUpdates(
  context: Context,
  { scope, policy, lock, entries: selected }: Selected,
  options: UpdateOptions,
): Promise<{ candidates: Candidate[]; others: Outcome[]; conflicting: Candidate[] }> {
  // A dependency moves with the skill that needs it, so that both are of one commit. Naming a plugin names its members too.
  const names = new Set(selected.flatMap(([name]) => [name, ...membersOf(lock, name)]));
  const needed = withAllNeeded(lock, names);
  const entries = [...lock.skills].filter(
    ([name, { dependency }]) =>
      (names.has(name) || (dependency && needed.has(name))) && !options.exclude?.includes(name),
  );
  const upstreams = await findUpstream(context, scope, policy, entries, true);

  const retagged: [string, LockEntry][] = [];
  for (const [name, entry] of entries) {
    const [tag] = upstreams.get(name)!.newerTags ?? [];
    if (
      !tag ||
      !(options.latest || (await options.prompter?.confirm(`${name} is pinned to ${entry.ref}. Review ${tag}?`)))
    )
      continue;
    retagged.push([name, { ...entry, ref: tag, commit: undefined, digest: undefined }]);
  }
  for (const [name, upstream] of await findUpstream(context, scope, policy, retagged, true))
    upstreams.set(name, upstream);

  const targets = await chooseTargets(context, scope, {}, false);
  const placements = new Placements(context, scope);
  const isMissing = (name: string, entry: LockEntry) =>
    isPinned(entry) && placements.of(name, entry).some(({ path }) => !isFolder(path));
  const candidates: Candidate[] = [];
  const others: Outcome[] = [];
  const conflicting: Candidate[] = [];
  for (const [name, entry] of entries) {
    const upstream = upstreams.get(name)!;
    const skill = upstream.skill && {
      ...upstream.skill,
      name: entry.originalName ?? name,
      origin: { ...upstream.skill.origin, via: entry.via, marketplace: entry.marketplace },
    };
    const [waiting] = skill && skill.bundle.digest !== unpatched(entry).digest ? tooYoung(policy, skill) : [];
    if (skill && !waiting) {
      const candidate: Candidate = {
        name,
        skill,
        updating: true,
        skipLinks: entry.skipLinks,
        targets: (current) => (isPinned(current) ? current : targets(name)(current)),
      };
      try {
        candidates.push(await withPatch(context, { scope, policy, lock }, candidate));
      } catch (error) {
        if (!(error instanceof SkillmoatError) || !hasCode(error, 'patch_conflict', 'invalid_patch')) throw error;
        others.push({ ...describeEntry(scope, name, entry), status: 'skipped', reason: troubleOf(error).reason });
        if (error.code === 'patch_conflict') conflicting.push({ ...candidate, isPatchSettled: true });
      }
    } else
      others.push({
        ...describeEntry(scope, name, entry),
        ...(waiting
          ? { status: 'unchanged', reason: `an update is held back: ${waiting}` }
          : withoutUpdate(scope, name, entry, upstream, isMissing(name, entry))),
      });
  }
  const newcomers = [...upstreams].flatMap(([name, { skill }]) =>
    skill && !lock.skills.has(name) ? { name, skill } : [],
  );
  for (const [name, { skill, plugin }] of upstreams)
    if (skill && candidates.some((each) => each.name === plugin) && !options.exclude?.includes(name))
      candidates.push({ name, skill, plugin, targets: () => targetsOfMembers(lock, plugin!)! });
  const all = await withDependencies(context, { scope, policy, lock }, candidates, newcomers);
  return {
    candidates: all.map((each) => ({ ...each, joinsByUpdate: !lock.skills.has(each.name) })),
    others,
    conflicting,
  };
}

function withoutUpdate(
  { kind }: Scope,
  name: string,
  entry: LockEntry,
  { state, message, newerTags = [] }: Upstream,
  isMissing: boolean,
): Pick<Outcome, 'status' | 'reason' | 'heldBack'> {
  if (state === 'unreachable') return { status: 'failed', reason: message };
  if (state === 'refused') return { status: 'failed', reason: message, heldBack: { code: 'policy_refused' } };
  if (state === 'moved-tag')
    return { status: 'skipped', reason: `${message}; the pinned version is kept. To review the new one, add it again` };
  if (state === 'vanished')
    return {
      status: 'skipped',
      reason: `${message}; the installed copy is kept until \`${scopedCommand(kind, 'remove', name)}\``,
    };
  if (isMissing)
    return {
      status: 'unchanged',
      reason: 'there is no update, but a copy is missing; `skillmoat install` restores it',
    };
  // A marketplace moves its own pins.
  if (state === 'pinned' && !entry.marketplace)
    return {
      status: 'unchanged',
      reason: 'it is pinned to a commit; to move it, add it again with another #REF or none',
    };
  const offer =
    newerTags.length > 0
      ? `newer tags: ${listSome(newerTags, 3)}; review with \`skillmoat update ${shellWord(name)} --latest\``
      : undefined;
  return { status: 'unchanged', reason: offer };
}
