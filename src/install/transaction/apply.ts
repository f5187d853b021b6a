import { relative } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import { shortPath } from '../../files/short-path.ts';
import { copiesForLinks } from '../../project/link-stand-ins.ts';
import { linksFile, readLinks } from '../../project/links.ts';
import { lockText, readLock, type Lock } from '../../project/lock-file.ts';
import { Placements, type Placement } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { listSome } from '../../text/wording.ts';
import type { Consent } from '../consent.ts';
import { planChange, type LockChange, type Conflict, type SkillPlan } from '../plan/plan.ts';
import { assertConfined } from './confinement.ts';
import { attributeFiles } from './line-ends.ts';
import { recasedBy, stageRenames } from './recased-files.ts';
import { readReceipts, receiptsBeside, receiptsFile } from './receipts.ts';
import { commit, withScope, type Swap } from './transaction.ts';

export interface Applied extends LockChange {
  /** The real copy, or for a removal the first place that was emptied. */
  path: string | undefined;
  /** Whether anything on disk or in the lock differs. */
  changed: boolean;
  /** Set if the change was left out because of these. */
  skipped?: Conflict[];
  backups: string[];
}

export interface WriteOptions extends Pick<Consent, 'discard' | 'dryRun' | 'prompter'> {
  /** Leave out a change that meets someone's work and make the rest, where otherwise nothing would be written. */
  skipConflicts?: boolean;
}

/** Plans and commits changes as one transaction. `changesFor` is given the lock as it is at the moment of writing. */
export async function applyChanges(
  context: Context,
  scope: Scope,
  changesFor: (lock: Lock) => LockChange[],
  options: WriteOptions,
): Promise<Applied[]> {
  const placements = new Placements(context, scope);
  const planAll = (lock: Lock) => {
    const [receipts, links] = [readReceipts(scope), readLinks(scope)];
    const takesCopy = copiesForLinks(placements, lock);
    return {
      receipts,
      links,
      plans: changesFor(lock).map((change) => {
        context.progress(`Checking ${change.name}`);
        const liveLinks = links.get(change.name)?.paths;
        return { change, ...planChange(placements, takesCopy, change, receipts.get(change.name), liveLinks) };
      }),
    };
  };

  // The question is asked before the scope is held, so that it keeps no other command waiting.
  const asked =
    options.prompter && !options.discard && !options.dryRun
      ? planAll(readLock(scope)).plans.flatMap(({ conflicts }) => conflicts)
      : [];
  const agreed = new Set(
    asked.length > 0 && (await options.prompter?.discard(asked)) ? asked.map(({ path }) => path) : [],
  );
  const inTheWay = ({ conflicts }: SkillPlan) => conflicts.filter(({ path }) => !options.discard && !agreed.has(path));

  const write = async (lock: Lock): Promise<Applied[]> => {
    const { receipts, links, plans } = planAll(lock);
    if (!options.skipConflicts && plans.some((plan) => inTheWay(plan).length > 0))
      throw conflictError(context, plans.flatMap(inTheWay));
    const going = plans.filter((plan) => inTheWay(plan).length === 0);
    if (!options.dryRun && going.some((plan) => plan.swaps.some(({ isOutgoing }) => isOutgoing)))
      await (await import('../plan/last-copies.ts')).keepLastCopies(context, scope, going, receipts);
    const patches = await planPatchFiles(context, scope, going);
    const swaps = [...swapsOf(context, scope, going), ...patches.flatMap((patch) => patch.swaps)];
    for (const { change, home } of going)
      if (home && !change.next)
        context.warn(`${shortPath(context, home)} is kept, since ${change.name} was added from there`);
    await assertConfined(
      context,
      placements,
      swaps.map(({ path }) => path),
    );

    const differs = ({ earlier, next }: LockChange) => JSON.stringify(earlier) !== JSON.stringify(next?.entry);
    const linkedBefore = links.size;
    for (const { change, receipt } of going) {
      if (change.next) lock.skills.set(change.name, change.next.entry);
      else lock.skills.delete(change.name);
      if (receipt) receipts.set(change.name, receipt);
      else receipts.delete(change.name);
      const linksLeft = links.get(change.name)?.paths.some((path) => !swaps.some((swap) => swap.path === path));
      if (!linksLeft) links.delete(change.name);
    }
    // Git commits a junction, like the copy that stands in where there are no links, file by file.
    const isCommittedWhole = ({ path, link }: Placement) => {
      if (!link || process.platform === 'win32') return true;
      const put = swaps.find((swap) => swap.path === path)?.put;
      return put ? !put.link : statOf(path)?.isDirectory();
    };
    const copies = going.flatMap(({ change: { name, next } }) =>
      next ? placements.planned(name, next.entry).filter(isCommittedWhole) : [],
    );
    const files = [
      ...(going.some(({ change }) => differs(change)) ? [{ path: scope.lockPath, text: lockText(lock) }] : []),
      receiptsFile(scope, receipts),
      ...patches.flatMap((patch) => patch.files),
      ...(links.size < linkedBefore ? [linksFile(scope, links)] : []),
      ...(scope.kind === 'project' ? attributeFiles(copies.map(({ path }) => path)) : []),
    ];
    const recased = scope.kind === 'project' && !options.dryRun ? recasedBy(swaps) : [];
    const backups = options.dryRun ? new Map<string, string>() : commit(context, scope, swaps, files);
    for (const copy of recased) await stageRenames(context, copy);

    const touched = (plan: (typeof plans)[number]) => {
      const patch = patches[going.indexOf(plan)];
      return [...plan.swaps, ...(patch?.swaps ?? []), ...(patch?.files ?? [])];
    };
    return plans.map((plan) => ({
      ...plan.change,
      path: plan.change.next ? placements.of(plan.change.name, plan.change.next.entry)[0]!.path : plan.swaps[0]?.path,
      changed: touched(plan).length > 0 || differs(plan.change),
      skipped: inTheWay(plan).length > 0 ? inTheWay(plan) : undefined,
      backups: [...new Set(touched(plan).flatMap(({ path }) => backups.get(path) ?? []))],
    }));
  };
  return options.dryRun ? write(readLock(scope)) : withScope(context, scope, write);
}

async function planPatchFiles(context: Context, scope: Scope, plans: readonly { change: LockChange }[]) {
  if (!plans.some(({ change: { earlier, next } }) => earlier?.patch ?? next?.entry.patch)) return [];
  const { planPatchFile } = await import('../patches/patch-files.ts');
  return Promise.all(plans.map(({ change }) => planPatchFile(context, scope, change)));
}

/** A name that leaves the lock may share its folder with one that joins it, as `PDF` does with `pdf`, or with another lock. */
function swapsOf(context: Context, scope: Scope, plans: readonly SkillPlan[]): Swap[] {
  const swaps = plans.flatMap((plan) => plan.swaps);
  if (swaps.every(({ put }) => put)) return swaps;
  const receipts = [...receiptsBeside(context, scope), ...plans.map(({ receipt }) => receipt)];
  const wanted = new Set(receipts.flatMap((receipt) => receipt?.paths ?? []));
  return swaps.filter(({ path, put }) => put || !wanted.has(path));
}

export function describeConflict({ cwd }: Pick<Context, 'cwd'>, { path, kind }: Conflict): string {
  const near = relative(cwd, path);
  return `${near.startsWith('..') ? path : near} ${kind === 'edited' ? 'has local edits' : 'was not installed by Skillmoat'}`;
}

export function changedMeanwhile(name: string): SkillmoatError {
  return new SkillmoatError('changed_meanwhile', `another command has just changed ${name}; nothing was changed`, {
    hint: 'run the command again',
  });
}

export function conflictError(context: Context, conflicts: Conflict[]): SkillmoatError {
  return new SkillmoatError(
    'local_work',
    `nothing was changed: ${listSome(
      conflicts.map((conflict) => describeConflict(context, conflict)),
      5,
    )}`,
    {
      hint: 'pass --discard to go on, which keeps a backup',
    },
  );
}
