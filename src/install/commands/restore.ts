import { hasCode, SkillmoatError } from '../../error.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { limitsOf, policyRequires, type Policy } from '../../policy/policy.ts';
import { assertNoRefusal } from '../../policy/refusals.ts';
import { expectedFingerprint } from '../../project/installed-files.ts';
import { isPinned, type LockEntry, type PinnedEntry } from '../../project/lock-entry.ts';
import { Placements } from '../../project/placements.ts';
import { scopeOf, type Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { inFormOf } from '../../skill/checkout-forms.ts';
import { digestOf } from '../../skill/digest.ts';
import { assertWithinLimits } from '../../skill/limits.ts';
import { inPythonCache, isLitter } from '../../skill/paths.ts';
import { adaptationOf, patchOf } from '../../sources/adapt/adaptation.ts';
import { cachedContent } from '../../sources/content-cache.ts';
import { fetchLocked, type Wanted } from '../../sources/fetch-locked.ts';
import { withSources } from '../../sources/session.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { listSome, shellWord } from '../../text/wording.ts';
import { needsSourceToVerify } from '../../trust/signatures.ts';
import { excluding, type Consent } from '../consent.ts';
import { approvingHosts } from '../needs/host-consent.ts';
import { describeEntry, installCandidates, type Outcome } from '../pipeline.ts';
import { contentPin, copyOf, type Candidate } from '../plan/candidate.ts';
import { installedBundle, wantedOf } from '../plan/locked-bundles.ts';
import { chooseTargets, type TargetOptions } from '../plan/targets.ts';
import { hearFromTeam } from '../team-news.ts';
import { readReceipts } from '../transaction/receipts.ts';
import { settledLock } from '../transaction/transaction.ts';
import { versionsOnDisk } from './adopt.ts';
import { list } from './list.ts';
import { reportInstalls } from './report-installs.ts';

/** The target options apply only to entries that are not pinned yet. */
export interface RestoreOptions extends Consent, TargetOptions {
  global?: boolean;
  /** Fail rather than change the lock. */
  frozen?: boolean;
  /** Locked skills to leave as they are. */
  exclude?: readonly string[];
  /** Leave alone the skills that have left the lock. */
  keepDropped?: boolean;
  /** Restore the rest, though some skills wait for an approval. */
  unattended?: boolean;
}

/**
 * Makes the disk match the lock: the same commit, digest, agents and mode. Unedited skills that the lock has changed or
 * dropped are brought into line, edited ones are skipped, and unpinned entries are reviewed and pinned.
 */
export async function restore(context: Context, options: RestoreOptions = {}): Promise<Outcome[]> {
  const scope = scopeOf(context, options.global);
  const lock = await settledLock(context, scope);
  if (lock.text === undefined)
    throw new SkillmoatError('no_lock', `there is no ${scope.lockPath} to restore`, {
      hint: 'install a skill with `skillmoat add SOURCE`',
    });
  const entries = [...lock.skills].filter(([name]) => !options.exclude?.includes(name));
  const unpinned = entries.filter(([, entry]) => !isPinned(entry)).map(([name]) => name);
  if (options.frozen && unpinned.length > 0) {
    throw new SkillmoatError(
      'lock_frozen',
      `the lock would have to change: ${listSome(unpinned)} ${unpinned.length > 1 ? 'are' : 'is'} not pinned`,
      {
        hint: 'run `skillmoat install` without --frozen, and commit the lock',
      },
    );
  }

  // A copy that is here already must not hide that no other machine could make it.
  for (const patch of entries.flatMap(([, entry]) => patchOf(entry) ?? []))
    (await import('../../sources/adapt/patch.ts')).readLockedPatch(scope.root, patch);

  await hearFromTeam(context);
  const policy = await loadPolicy(context, scope.kind === 'project' ? scope.root : undefined);
  const { candidates, unmatched } = await candidatesFor(
    approvingHosts(context, options),
    scope,
    policy,
    entries,
    await chooseTargets(context, scope, options, false),
    options,
  );
  const outcomes = await installCandidates(context, {
    ...options,
    scope,
    policy,
    lock,
    candidates,
    skipConflicts: true,
    removals: (current) =>
      options.keepDropped ? [] : [...readReceipts(scope).keys()].filter((name) => !current.skills.has(name)),
    without: excluding,
  });
  if (!options.dryRun) await reportInstalls(context, outcomes);
  if (policyRequires(policy, 'requireApproved')) await reportUnapproved(context, options);
  const reason =
    'no version in its source has the files that are on disk, so it stays unpinned; `skillmoat patch NAME` keeps your edits and pins it, and `skillmoat update` reviews the newest';
  return [
    ...outcomes,
    ...unmatched.map((name): Outcome => ({
      ...describeEntry(scope, name, lock.skills.get(name)),
      status: 'skipped',
      reason,
    })),
  ];
}

/** A skill that was pasted in is none of the lock's, so it stays. `frozen` is CI's gate, and fails on it. */
async function reportUnapproved(context: Context, { global, frozen }: RestoreOptions): Promise<void> {
  const refusals = (await list(context, { global })).flatMap(({ name, source, refusals: [why] = [] }) =>
    source === null && why ? `${name} cannot load: ${why}` : [],
  );
  if (frozen) assertNoRefusal(refusals);
  for (const refusal of refusals) context.warn(refusal);
}

async function candidatesFor(
  context: Context,
  scope: Scope,
  policy: Policy,
  entries: [string, LockEntry][],
  targets: (name: string) => Candidate['targets'],
  { discard, frozen }: RestoreOptions,
): Promise<{ candidates: Candidate[]; unmatched: string[] }> {
  const placements = new Placements(context, scope);
  const receipts = readReceipts(scope);
  const onDisk = (name: string, entry: PinnedEntry) => installedBundle(placements.of(name, entry)[0]!.path, entry);

  // A copy that came with a clone is checked against its source once. After that, the copy itself will do.
  const atHand = new Map<string, Bundle | undefined>();
  for (const [name, entry] of entries) {
    if (!isPinned(entry) || needsSourceToVerify(context, policy, entry)) continue;
    const installed = receipts.get(name)?.fingerprints.includes(expectedFingerprint(entry))
      ? await onDisk(name, entry)
      : undefined;
    atHand.set(
      name,
      installed ?? (entry.commit || entry.sourceType === 'local' ? undefined : cachedContent(context, entry.digest)),
    );
  }
  const absent = entries.filter(([name]) => !atHand.get(name));
  const wanted = absent.map(([name, entry]) => wantedOf(name, entry, isPinned(entry) ? 'pinned' : 'newest'));
  const { results, adopted } = await withSources(context, async (session) => {
    const options = { root: scope.root, policy };
    const fetch = (skills: Wanted[]) => fetchLocked(session, skills, options);
    const found = await pastRewrites(context, absent, await fetch(wanted), fetch, frozen);
    return { results: found, adopted: await versionsOnDisk(session, options, placements, absent, found) };
  });
  const unmatched = discard ? [] : [...adopted.keys()].filter((name) => !adopted.get(name));
  const fetched = new Map(absent.map(([name], index) => [name, results[index]!]));

  const candidates: Candidate[] = [];
  for (const [name, entry] of entries) {
    if (unmatched.includes(name)) continue;
    const result = adopted.get(name) ?? fetched.get(name);
    if (result instanceof SkillmoatError) {
      const committed =
        isPinned(entry) && hasCode(result, 'source_unreachable', 'offline', 'timed_out') && (await onDisk(name, entry));
      if (!committed)
        throw new SkillmoatError(result.code, `cannot restore ${name}: ${result.message}`, {
          kind: result.kind,
          hint: `${result.hint ?? 'mend its entry in the lock'}; ${excluding([shellWord(name)])}`,
        });
      context.warn(`${name} matches the lock, but was not compared with its source: ${result.message}`);
      candidates.push(restored(policy, name, entry, { bundle: committed }));
    } else if (isPinned(entry)) {
      const commit = (!frozen && entry.commit && result?.origin.commit) || entry.commit;
      const pinned = commit === entry.commit ? entry : { ...entry, commit, skillPath: result!.origin.skillPath };
      const candidate = restored(policy, name, pinned, result ?? { bundle: atHand.get(name)! });
      candidates.push({ ...candidate, retargeting: pinned !== entry });
    } else
      candidates.push({
        name,
        skill: { ...result!, name, origin: { ...result!.origin, via: entry.via } },
        targets: targets(name),
        adoptsCopy: adopted.get(name) !== undefined,
      });
  }
  return { candidates, unmatched };
}

type Fetched = SourcedSkill | SkillmoatError;

/** A rebase or squash upstream takes the pinned commit away. The same bytes in the newest one serve as well. */
async function pastRewrites(
  context: Context,
  entries: [string, LockEntry][],
  results: Fetched[],
  fetch: (skills: Wanted[]) => Promise<Fetched[]>,
  frozen = false,
): Promise<Fetched[]> {
  const gone = entries.filter(
    ([, { refType }], index) => refType !== 'commit' && hasCode(results[index], 'commit_gone'),
  );
  if (gone.length === 0) return results;
  const newest = await fetch(
    gone.map(([name, entry]) => ({ ...wantedOf(name, entry, 'newest'), adaptation: adaptationOf(entry) })),
  );
  const same = new Map<string, Fetched>();
  newest.forEach((skill, index) => {
    const [name, { digest }] = gone[index]!;
    if (!(skill instanceof SkillmoatError) && skill.bundle.digest === digest) same.set(name, skill);
  });
  const next = frozen ? '' : '; an install that succeeds pins that one';
  if (same.size > 0)
    context.warn(
      `the pinned commit of ${listSome([...same.keys()])} is gone, and the newest one has the same files${next}`,
    );
  return entries.map(([name], index) => same.get(name) ?? results[index]!);
}

/** The lock decides the execute bits, since a folder source loses them on Windows. */
function restored(
  policy: Policy,
  name: string,
  entry: PinnedEntry,
  found: Pick<SourcedSkill, 'bundle' | 'unadapted' | 'teamSignatures'>,
): Candidate {
  const { unadapted, teamSignatures } = found;
  assertWithinLimits(found.bundle.files, limitsOf(policy), name);
  const { files, ...rest } = entry.sourceType === 'local' ? inFormOf(entry.digest, found.bundle) : found.bundle;
  const executables = new Set(entry.executables);
  const bundle = { ...rest, files: files.map((file) => ({ ...file, executable: executables.has(file.path) })) };
  const skill = {
    name: entry.originalName ?? name,
    bundle,
    origin: entry,
    computedHash: entry.computedHash ?? '',
    unadapted,
    teamSignatures,
  };

  const actual = contentPin({ name, skill }, entry);
  // Release 0.1.0 left all of `__pycache__` out of a copy's digests.
  const early = { ...bundle, files: bundle.files.filter(({ path }) => !inPythonCache.test(path)) };
  const earlyDigest = (isReduced: boolean) =>
    digestOf(
      copyOf({ name, skill: { ...skill, bundle: early } }, isReduced).files.filter(({ path }) => !isLitter(path)),
    );
  const field = (['digest', 'installedDigest', 'eveDigest'] as const).find(
    (key) => actual[key] !== entry[key] && (key === 'digest' || entry[key] !== earlyDigest(key === 'eveDigest')),
  );
  if (field) {
    throw new SkillmoatError(
      'digest_mismatch',
      `digest mismatch for ${name}: the lock has ${entry[field] ?? entry.digest}, but ${entry.source} gives ${actual[field] ?? actual.digest}`,
      {
        hint: `nothing was changed; if the new content is expected, review it with \`skillmoat update ${shellWord(name)}\``,
      },
    );
  }
  return { name, skill, targets: () => entry, restoring: true };
}
