import type { Policy } from '../../policy/policy.ts';
import { hasUnlistedLitter } from '../../project/litter.ts';
import type { PinnedEntry } from '../../project/lock-entry.ts';
import { Placements } from '../../project/placements.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import { contentPin } from './candidate.ts';
import { lockedBundles } from './locked-bundles.ts';

/**
 * The entries, where release 0.1.0 wrote one and its copies cannot tell which litter the skill ships, with the fields
 * that the pinned files give. One whose files cannot be had stays as it is.
 */
export async function withLitterFromSource(
  context: Context,
  scope: Scope,
  policy: Policy,
  entries: readonly [string, PinnedEntry][],
): Promise<[string, PinnedEntry][]> {
  const placements = new Placements(context, scope);
  const unsure = entries.filter(([name, entry]) =>
    placements.of(name, entry).some(({ path, link }) => !link && hasUnlistedLitter(path, entry)),
  );
  const bundles = await lockedBundles(context, scope, policy, unsure);
  return entries.map((pair) => {
    const [[name, entry], bundle] = [pair, bundles[unsure.indexOf(pair)]];
    if (!bundle) return pair;
    const pin = contentPin({ name, skill: { name: entry.originalName ?? name, bundle } }, entry);
    return [name, { ...entry, ...pin, executables: entry.executables }];
  });
}
