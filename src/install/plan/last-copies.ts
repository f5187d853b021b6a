import { hasCode, isExpected, SkillmoatError } from '../../error.ts';
import { isPinned, type PinnedEntry } from '../../project/lock-entry.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { cachedContent } from '../../sources/content-cache.ts';
import { fetchLocked } from '../../sources/fetch-locked.ts';
import { withSources } from '../../sources/session.ts';
import type { Receipt } from '../transaction/receipts.ts';
import { wantedOf } from './locked-bundles.ts';
import type { LockChange, SkillPlan } from './plan.ts';

/**
 * Marks for a backup one copy of each outgoing version that is not known to be had elsewhere. No source is asked over the
 * network. A skill that left the lock is always kept, since nobody here asked for it to go.
 */
export async function keepLastCopies(
  context: Context,
  scope: Scope,
  plans: readonly (SkillPlan & { change: LockChange })[],
  receipts: ReadonlyMap<string, Receipt>,
): Promise<void> {
  const unconfirmed = [];
  for (const { change, swaps } of plans) {
    const { name, earlier, next } = change;
    const swap = swaps.find(({ isOutgoing }) => isOutgoing);
    if (!swap) continue;
    const held = receipts.get(name)?.entry;
    const entry: PinnedEntry | undefined = held ?? (isPinned(earlier) ? earlier : undefined);
    // Pinning the `skills` CLI's copy only adds the files that it leaves out.
    if (!entry && next?.candidate.adoptsCopy) continue;
    // An account's earlier versions are lost when its server is restored from a backup.
    const isKnown = entry && earlier && entry.sourceType !== 'account' && entry.digest !== next?.entry.digest;
    if (isKnown && next && cachedContent(context, entry.digest)) continue;
    swap.keep = true;
    if (isKnown) unconfirmed.push({ swap, digest: entry.digest, wanted: wantedOf(name, entry, 'pinned') });
  }
  if (unconfirmed.length === 0) return;

  const wanted = unconfirmed.map((version) => version.wanted);
  const found = await withSources({ ...context, offline: true, warn: () => {} }, (session) =>
    fetchLocked(session, wanted, { root: scope.root, policy: [] }),
  ).catch((error: unknown) => {
    if (isExpected(error) || hasCode(error, 'ENOSPC')) return [];
    throw error;
  });
  unconfirmed.forEach(({ swap, digest }, index) => {
    const skill = found[index];
    swap.keep = !skill || skill instanceof SkillmoatError || skill.bundle.digest !== digest;
  });
}
