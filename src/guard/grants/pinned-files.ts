import { loadPolicy } from '../../policy/load-policy.ts';
import type { Context } from '../../settings/context.ts';
import { isLitter } from '../../skill/paths.ts';
import { rememberFiles } from '../../trust/difference.ts';
import { integrityOf } from '../../trust/integrity.ts';
import type { KnownSkill } from '../../trust/pins.ts';

/** For a skill that was edited before the guard ever saw it, takes the pinned files from the cache, so that a review can name what changed. */
export async function recallPinnedFiles(context: Context, known: KnownSkill): Promise<void> {
  const { name, pin } = known;
  if (!pin || integrityOf(context, known).difference?.approved.length !== 0) return;
  const { lockedBundles } = await import('../../install/plan/locked-bundles.ts');
  const { copyOf } = await import('../../install/plan/candidate.ts');
  const policy = await loadPolicy(context, pin.scope.root);
  const [bundle] = await lockedBundles({ ...context, offline: true }, pin.scope, policy, [[name, pin.entry]]);
  if (!bundle) return;
  const { files } = copyOf({ name, skill: { name: pin.entry.originalName ?? name, bundle } }, false);
  rememberFiles(
    context,
    files.filter(({ path }) => !isLitter(path)).map(({ path, sha256, executable }) => ({ path, sha256, executable })),
  );
}
