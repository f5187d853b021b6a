import type { Policy } from '../../policy/policy.ts';
import type { LockEntry, PinnedEntry } from '../../project/lock-entry.ts';
import type { Scope } from '../../project/scope.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { patchOf } from '../../sources/adapt/adaptation.ts';
import { lockedBundles } from '../plan/locked-bundles.ts';

/** An entry as it would be without its patch, which is what a source can be compared with. */
export function unpatched<Entry extends LockEntry>(entry: Entry): Entry {
  const patch = patchOf(entry);
  return patch ? { ...entry, digest: patch.from, executables: patch.executables, patch: undefined } : entry;
}

/** An entry's pinned files, with the execute bits that it records; `undefined` if they can no longer be had. */
export async function pinnedFiles(
  context: Context,
  { scope, policy }: { scope: Scope; policy: Policy },
  name: string,
  entry: PinnedEntry,
): Promise<Bundle | undefined> {
  const [bundle] = await lockedBundles(context, scope, policy, [[name, entry]]);
  const executables = new Set(entry.executables);
  return (
    bundle && { ...bundle, files: bundle.files.map((file) => ({ ...file, executable: executables.has(file.path) })) }
  );
}
