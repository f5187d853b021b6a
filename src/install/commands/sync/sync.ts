import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadPolicy } from '../../../policy/load-policy.ts';
import type { LockEntry } from '../../../project/lock-entry.ts';
import { lockedName, type Lock } from '../../../project/lock-file.ts';
import { projectScope, type Scope } from '../../../project/scope.ts';
import type { Context } from '../../../settings/context.ts';
import { foldersUpToGitRoot } from '../../../settings/project-root.ts';
import { folderName } from '../../../skill/names.ts';
import { findSupplies } from '../../../sources/kinds/npm/dependencies.ts';
import { groupBy } from '../../../text/order.ts';
import { listSome, shellWord } from '../../../text/wording.ts';
import { excluding, type Consent } from '../../consent.ts';
import { skillsAtHand, type AtHand } from '../../needs/at-hand.ts';
import { withPatch } from '../../patches/with-patch.ts';
import { installCandidates, type Outcome } from '../../pipeline.ts';
import { chooseTargets, type TargetOptions } from '../../plan/targets.ts';
import { hearFromTeam } from '../../team-news.ts';
import { settledLock } from '../../transaction/transaction.ts';
import { createFilter, type FilterOptions } from './filter.ts';
import { requestedSkills, shippedSkills, type SuppliedSkill } from './supplied-skills.ts';

export interface SyncOptions extends Consent, TargetOptions, FilterOptions {
  /** Also look at the dependencies of the project's workspaces. */
  recursive?: boolean;
  /** `false` keeps synced skills that no package supplies any more. */
  cleanup?: boolean;
  /** `false` leaves the git sources of `skills` fields alone. */
  remote?: boolean;
}

/**
 * Vets, pins and installs the skills that a project's npm packages ship or ask for, and removes those that they no
 * longer do. Each is a copy, so installing packages never changes a skill unreviewed.
 *
 * @example await sync(context, { yes: true, exclude: ['@acme/kit#deploy'] });
 */
export async function sync(context: Context, options: SyncOptions = {}): Promise<Outcome[]> {
  const scope = packageScope(context);
  const { packages, remotes, missing } = findSupplies(context, scope.root, options.recursive ?? false);
  const lock = await settledLock(context, scope);
  await hearFromTeam(context);
  const policy = await loadPolicy(context, scope.root);
  const settings = {
    root: scope.root,
    policy,
    lock,
    wanted: createFilter(options),
    allowed: createFilter({ exclude: options.exclude }),
    atHand: unsyncedAtHand(context, scope, lock),
  };
  const supplied = [
    ...(await shippedSkills(context, packages, settings)),
    ...(await requestedSkills(context, options.remote === false ? [] : remotes, settings)),
  ];
  const chosen = settleNames(context, lock, supplied);

  const offered = new Set(supplied.map(({ skill }) => folderName(skill.name)));
  const unsupplied = [...lock.skills].filter(([name, entry]) => isSynced(entry) && !offered.has(folderName(name)));
  const stale = unsupplied.flatMap(([name, { source, sourceType, via = '' }]) => {
    if (options.cleanup === false || (options.remote === false && sourceType !== 'node_modules')) return [];
    const absent = missing.find((dependency) => dependency === source || dependency === via);
    if (absent) context.warn(`${name} is kept: the project depends on ${absent}, which is not installed`);
    return absent ? [] : name;
  });

  const targets = await chooseTargets(
    context,
    scope,
    options,
    chosen.some(({ skill }) => !lock.skills.has(skill.name)),
  );
  const install = async (skills: SuppliedSkill[], removals: string[]) => {
    if (skills.length + removals.length === 0) return [];
    const locked = { scope, policy, lock: await settledLock(context, scope) };
    const candidates = skills.map(({ skill }) =>
      withPatch(context, locked, { name: skill.name, skill, targets: targets(skill.name) }),
    );
    return installCandidates(context, {
      ...options,
      ...locked,
      candidates: await Promise.all(candidates),
      removals: (current) => removals.filter((name) => isSynced(current.skills.get(name))),
      skipConflicts: true,
      without: (names) => excluding(skills.filter(({ skill }) => names.includes(skill.name)).map(patternOf)),
    });
  };

  // A skill that now comes from another package is a new one: it inherits no grant, so the old one goes first.
  const displaced = (one: SuppliedSkill) => {
    const name = lockedName(lock, one.skill.name);
    return name !== undefined && (name !== one.skill.name || lock.skills.get(name)!.source !== one.skill.origin.source)
      ? name
      : undefined;
  };
  const outcomes = await install(
    chosen.filter((one) => !displaced(one)),
    [...stale, ...chosen.flatMap((one) => displaced(one) ?? [])],
  );
  const removed = new Set<string | undefined>(
    outcomes.flatMap(({ name, status }) => (status === 'removed' ? name : [])),
  );
  const freed = removed.size > 0 ? chosen.filter((one) => removed.has(displaced(one))) : [];
  if (!options.dryRun) return [...outcomes, ...(await install(freed, []))];
  for (const { skill, supplier } of freed) context.warn(`${skill.name} would then be reviewed anew, from ${supplier}`);
  return outcomes;
}

/** The project or, if that is no npm package, the outermost one on the way to it. */
function packageScope(context: Context): Scope {
  const scope = projectScope(context);
  const folders = foldersUpToGitRoot(context);
  const packages = folders
    .slice(0, folders.indexOf(scope.root) + 1)
    .filter((folder) => existsSync(join(folder, 'package.json')));
  return projectScope(context, packages.at(-1) ?? scope.root);
}

function isSynced(entry: LockEntry | undefined): boolean {
  return entry?.sourceType === 'node_modules' || entry?.via !== undefined;
}

/** Synced skills are supplied anew each time, so one that another needs stays only while it does. */
function unsyncedAtHand(context: Context, scope: Scope, lock: Lock): AtHand {
  const skills = new Map([...lock.skills].filter(([, entry]) => !isSynced(entry)));
  const others = skillsAtHand(context, scope, { ...lock, skills });
  return {
    ...others,
    isTaken: (name) => !isSynced(lock.skills.get(lockedName(lock, name) ?? '')) && others.isTaken(name),
  };
}

/** One skill for each name: the nearest package's. A tie is left out, and so is a name that `add` has taken. */
function settleNames(context: Context, lock: Lock, supplied: SuppliedSkill[]): SuppliedSkill[] {
  return [...groupBy(supplied, ({ skill }) => folderName(skill.name))].flatMap(([name, group]) => {
    const [first, ...others] = group.sort((a, b) => a.distance - b.distance);
    const rivals = others.filter(({ skill }) => skill.bundle.digest !== first.skill.bundle.digest);
    const holder = lock.skills.get(lockedName(lock, name) ?? '');
    if (holder && !isSynced(holder)) {
      context.warn(`${name} of ${first.supplier} is left out: a skill of that name was added from ${holder.source}`);
      return [];
    }
    const suppliers = listSome(rivals.map(({ supplier }) => supplier));
    // A package's own `skills` and `dist/skills` are no tie: the former wins.
    const tie = rivals.find(({ distance, supplier }) => distance === first.distance && supplier !== first.supplier);
    if (tie) {
      context.warn(
        `${name} is left out: ${first.supplier} and ${suppliers} each ship one; choose with --exclude ${patternOf(tie)}`,
      );
      return [];
    }
    if (rivals.length > 0) context.warn(`${name} is taken from ${first.supplier}; a different one is in ${suppliers}`);
    return [first];
  });
}

function patternOf({ supplier, skill }: SuppliedSkill): string {
  return shellWord(`${supplier}#${folderName(skill.name)}`);
}
