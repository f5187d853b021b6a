import { join } from 'node:path';
import { agentById, namedAgents, subagentHost } from '../../agents/agents.ts';
import { SkillmoatError, usageError } from '../../error.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { readLinks } from '../../project/links.ts';
import { isPinned, type LockEntry, type PinnedEntry } from '../../project/lock-entry.ts';
import { lockedName, notInstalled, type Lock } from '../../project/lock-file.ts';
import { findOnDisk } from '../../project/peer-copy.ts';
import { Placements } from '../../project/placements.ts';
import { scopeOf, type Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { folderName } from '../../skill/names.ts';
import { listSome } from '../../text/wording.ts';
import { saidYes, type Consent } from '../consent.ts';
import { orphansToDrop, warnOfDependants } from '../needs/orphans.ts';
import { warnOfStayingMembers } from '../needs/plugin-members.ts';
import { outcomeOf, type Outcome } from '../pipeline.ts';
import { contentPin } from '../plan/candidate.ts';
import { lockedBundles } from '../plan/locked-bundles.ts';
import type { LockChange } from '../plan/plan.ts';
import { applyChanges, changedMeanwhile } from '../transaction/apply.ts';
import { settledLock } from '../transaction/transaction.ts';
import { forgetSwitches } from './leftover-switches.ts';

export interface RemoveOptions extends Pick<Consent, 'yes' | 'discard' | 'dryRun' | 'prompter'> {
  /** Names, `*` for every locked or linked skill, or a lock's `source` for all that came from it. */
  skills: readonly string[];
  /** Remove from these agents only. */
  agents?: readonly string[];
  global?: boolean;
}

/** Deletes what Skillmoat installed. An edited or hand-written skill goes only with `discard`, and a backup is kept. */
export async function remove(context: Context, options: RemoveOptions): Promise<Outcome[]> {
  const scope = scopeOf(context, options.global);
  const lock = await settledLock(context, scope);
  const placements = new Placements(context, scope);
  const links = readLinks(scope);
  const from = options.agents?.includes('*') ? [] : namedAgents(options.agents ?? []).map(({ id }) => id);
  const named = [...new Set(options.skills.flatMap((word) => namesFor(placements, lock, word)))];
  const isAffected = (name: string) =>
    from.length === 0 || (lock.skills.get(name)?.agents?.some((id) => from.includes(id)) ?? true);
  const names = named.filter(isAffected);
  if (named.length === 1 && names.length === 0) {
    const theirs = listSome(lock.skills.get(named[0]!)!.agents!);
    throw new SkillmoatError('not_installed', `${named[0]} was installed for ${theirs}, not for ${listSome(from)}`);
  }
  if (names.length === 0) return [];

  warnOfDependants(context, lock, names);
  warnOfStayingMembers(context, { scope, lock }, names);
  const question = `Remove ${listSome(names)}${from.length > 0 ? ` from ${listSome(from.map((id) => agentById(id)!.name))}` : ''}?`;
  if (!saidYes(options) && !options.dryRun) {
    if (!options.prompter) throw usageError(`removing ${listSome(names)} needs a confirmation`, 'pass -y');
    if (!(await options.prompter.confirm(question)))
      throw new SkillmoatError('cancelled', 'cancelled; nothing was changed');
  }
  if (from.length === 0) names.push(...(await orphansToDrop(context, scope, lock, names, options)));

  const staying =
    from.length > 0 ? await remainders(context, scope, lock, names, from) : new Map<string, LockChange['next']>();
  const changesFor = (current: Lock) =>
    names.map((name): LockChange => {
      const earlier = current.skills.get(name);
      // What stays for other agents was worked out from the entry as it was.
      if (from.length > 0 && JSON.stringify(earlier) !== JSON.stringify(lock.skills.get(name)))
        throw changedMeanwhile(name);
      // Of a linked skill only the links go: the folder is its author's.
      const places = (lock.skills.has(name) ? [] : findOnDisk(placements, name)).filter(
        ({ path }) => links.get(name)?.paths.includes(path) ?? true,
      );
      const strays = places
        .filter(({ agents }) => from.length === 0 || agents.some((id) => from.includes(id)))
        .map(({ path }) => path);
      return { name, earlier, next: earlier && staying.get(name), strays, narrowing: true };
    });
  const places = names.map((name) => ({
    name,
    paths: [join(placements.sharedFolder, folderName(name)), ...findOnDisk(placements, name).map(({ path }) => path)],
  }));
  const applied = await applyChanges(context, scope, changesFor, options);
  if (!options.dryRun) await forgetSwitches(context, scope, places);
  return applied.map((change) => ({
    ...outcomeOf(context, scope, change),
    status: 'removed',
    agents: change.next ? from : change.earlier?.agents,
  }));
}

function namesFor(placements: Placements, lock: Lock, word: string): string[] {
  if (word === '*') return [...lock.skills.keys(), ...readLinks(placements.scope).keys()];
  const name = lockedName(lock, word);
  const fromSource = [...lock.skills].filter(([, { source }]) => source === word).map(([key]) => key);
  if (fromSource.length > 0 && name !== word) return fromSource;
  if (name !== undefined || findOnDisk(placements, word).length > 0) return [name ?? word];
  throw notInstalled(placements.scope, lock, word);
}

/** For each skill that other agents still use, its entry without these agents. */
async function remainders(
  context: Context,
  scope: Scope,
  lock: Lock,
  names: string[],
  from: string[],
): Promise<Map<string, LockChange['next']>> {
  const staying = names.flatMap((name): [string, PinnedEntry][] => {
    const entry: LockEntry | undefined = lock.skills.get(name);
    if (!entry) return [];
    if (!isPinned(entry))
      throw new SkillmoatError('not_pinned', `${name} is not pinned, so its agents are not known`, {
        hint: 'run `skillmoat install` first',
      });

    return entry.agents.every((id) => from.includes(id)) ? [] : [[name, entry]];
  });
  const bundles = await lockedBundles(context, scope, await loadPolicy(context), staying);
  return new Map(
    staying.map(([name, earlier], index) => {
      const bundle = bundles[index];
      if (!bundle)
        throw new SkillmoatError(
          'source_unreachable',
          `the pinned files of ${name} are needed for its other agents, and cannot be had`,
          { hint: 'run `skillmoat install` first' },
        );
      const agents = earlier.agents.filter((id) => !from.includes(id));
      const skill = { name: earlier.originalName ?? name, bundle, origin: earlier, computedHash: '' };
      const entry = { ...earlier, agents, subagents: agents.includes(subagentHost.id) ? earlier.subagents : undefined };
      entry.eveDigest = contentPin({ name, skill }, entry).eveDigest;
      return [name, { entry, candidate: { name, skill, targets: () => entry } }];
    }),
  );
}
