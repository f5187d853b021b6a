import { join } from 'node:path';
import { entryOf, type Candidate } from '../../install/candidate.ts';
import { excluding, obtainConsent, type Consent } from '../../install/consent.ts';
import { describeEntry, type Outcome } from '../../install/pipeline.ts';
import { recordReview, reviewCandidates, type Review } from '../../install/review.ts';
import { chooseTargets } from '../../install/targets.ts';
import { hearFromTeam } from '../../install/team-news.ts';
import { commit, settledLock, withScope } from '../../install/transaction.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { limitsOf, layerRefusingSource, type Policy } from '../../policy/policy.ts';
import { accountScope } from '../../project/account-scope.ts';
import type { PinnedEntry, Targets } from '../../project/lock-entry.ts';
import { lockText, readLock, type Lock } from '../../project/lock-file.ts';
import { Placements } from '../../project/placements.ts';
import { globalScope, type Scope } from '../../project/scope.ts';
import { connect, transfer } from '../../protocol/connect.ts';
import type { Context } from '../../settings/context.ts';
import { computedHashOf } from '../../sources/computed-hash.ts';
import { listSome } from '../../text/wording.ts';
import { readAccountSet, type AccountBundle } from '../account/read-set.ts';
import { projectSkills } from './shadows.ts';
import { folderSwap, linkSwaps, type AccountEntry } from './swaps.ts';

export interface ProvisionOptions extends Omit<Consent, 'discard'> {
  /** Agent ids, or `*`. By default, those detected. */
  agents?: readonly string[];
  /** Skills that this machine is to go without. */
  exclude?: readonly string[];
}

export interface Provisioned extends Outcome {
  /** Where it is linked. */
  links: string[];
  /** The project's skill of the same name, because of which it is linked nowhere. */
  shadowedBy?: string;
  /** Where it is not linked, because something else stands there. */
  taken: string[];
}

interface Approved {
  review: Review;
  bundle: AccountBundle['bundle'];
  entry: PinnedEntry;
  shadowedBy?: string;
}

/**
 * Makes this machine's account folder hold the user's account skills, vetted, and links them into the agents' folders.
 * If one is refused or anything fails, the old set stays.
 *
 * @example await provision(context, { yes: true });
 */
export async function provision(context: Context, options: ProvisionOptions = {}): Promise<Provisioned[]> {
  const scope = accountScope(context);
  // First, so that an interrupted swap is undone even if the server is down.
  const lock = await settledLock(context, scope);
  const api = connect(context, transfer);
  const { agents } = (await chooseTargets(context, scope, { agents: options.agents }))('')(undefined);
  await hearFromTeam(context);
  const policy = await loadPolicy(context);

  context.progress('Fetching your skills');
  const skills = await readAccountSet(await api.exportAccountSkills(), { ...options, limits: limitsOf(policy) });
  const candidates = skills.map((skill) => candidateOf(skill, lock, { agents, mode: 'symlink' }));
  const reviews = (await reviewCandidates(context, scope, policy, lock, candidates)).map((review) => ({
    ...review,
    refusals: [...sourceRefusals(policy, review.origin.source), ...review.refusals],
  }));
  const grants = await obtainConsent(context, policy, reviews, options, excluding);

  const shadows = await projectSkills(context, scope, agents);
  const approved = candidates.map((candidate, index): Approved => {
    const [review, grant] = [reviews[index]!, grants[index]!];
    if (!options.dryRun) recordReview(context, candidate, review, grant);
    const entry = entryOf(scope, candidate, lock.skills.get(candidate.name), grant, review.report);
    return { review, bundle: candidate.skill.bundle, entry, shadowedBy: shadows.get(candidate.name) };
  });
  const folders = new Placements(context, globalScope(context)).foldersOf(agents);
  const write = (current: Lock) => replaceSet(context, scope, current, approved, folders, options.dryRun);
  return options.dryRun ? write(readLock(scope)) : withScope(context, scope, write);
}

function candidateOf({ name, version, bundle }: AccountBundle, lock: Lock, targets: Targets): Candidate {
  const origin = { source: `account:${name}`, sourceType: 'account', version: String(version) };
  return {
    name,
    skill: { name, bundle, origin, computedHash: computedHashOf(bundle.files) },
    targets: () => targets,
    restoring: lock.skills.get(name)?.digest === bundle.digest,
  };
}

/** Anyone can push anything to their own account, so it must not be a way around `allowedSources`. */
function sourceRefusals(policy: Policy, source: string): string[] {
  const layer = layerRefusingSource(policy, [source]);
  return layer ? [`${source} is not among the allowedSources of ${layer.path}`] : [];
}

function replaceSet(
  context: Context,
  scope: Scope,
  lock: Lock,
  approved: Approved[],
  folders: string[],
  dryRun = false,
): Provisioned[] {
  const bundles = new Map(approved.map(({ review, bundle }) => [review.name, bundle]));
  const { swaps, edited } = folderSwap(scope.sharedFolder, lock, bundles);
  const entries = new Map<string, AccountEntry>();

  const results = approved.map(({ review: { name, report, changes }, bundle, entry, shadowedBy }): Provisioned => {
    const [path, earlier] = [join(scope.sharedFolder, name), lock.skills.get(name)];
    const paths = shadowedBy ? [] : folders.map((folder) => join(folder, name));
    const { links, taken, ...plan } = linkSwaps(path, earlier, { bundle, paths });
    swaps.push(...plan.swaps);
    entries.set(name, { ...entry, links });
    const isSame = earlier?.digest === entry.digest && String(earlier.executables) === String(entry.executables);
    const isRelinked = plan.swaps.some(({ put }) => put);
    const status = !earlier || (isSame && isRelinked) ? 'installed' : isSame ? 'unchanged' : 'updated';
    const { verdict, findings } = report;
    return { ...describeEntry(scope, name, entry), status, path, verdict, findings, changes, links, taken, shadowedBy };
  });
  for (const [name, earlier] of lock.skills) {
    if (bundles.has(name)) continue;
    const path = join(scope.sharedFolder, name);
    swaps.push(...linkSwaps(path, earlier).swaps);
    results.push({ ...describeEntry(scope, name, earlier), status: 'removed', path, links: [], taken: [] });
  }

  const text = lockText({ ...lock, skills: entries });
  if (dryRun || (swaps.length === 0 && text === lock.text)) return results;
  const backup = commit(context, scope, swaps, [{ path: scope.lockPath, text }]).get(scope.sharedFolder);
  if (backup)
    context.warn(
      `what the account folder held${edited.length > 0 ? `, with local edits to ${listSome(edited)},` : ''} is kept in ${backup}`,
    );
  return results;
}
