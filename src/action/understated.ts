import { except } from '../grant/capability.ts';
import { capabilitiesOf, scannedActs, scannedGrant } from '../grant/grant.ts';
import { lockedBundles } from '../install/plan/locked-bundles.ts';
import { loadPolicy } from '../policy/load-policy.ts';
import { isPinned, type PinnedEntry } from '../project/lock-entry.ts';
import type { Lock } from '../project/lock-file.ts';
import type { Scope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';
import { isSameSigner, signerLabel } from '../skill/signature/signature.ts';
import { cachedReport } from '../sources/report-cache.ts';
import { code } from '../text/markdown.ts';
import { checkSignatures } from '../trust/signatures.ts';
import { capabilitiesInComment } from './lock-changes.ts';

/**
 * A pull request writes its own lock, so that may say less than is true. For each skill whose entry has changed, this
 * gives lines of Markdown on what its files show and its entry does not. Call it once they are installed.
 */
export async function understatements(
  context: Context,
  scope: Scope,
  before: Lock,
  after: Lock,
): Promise<Map<string, string[]>> {
  const policy = await loadPolicy(context, scope.root);
  const changed = [...after.skills].filter(
    (pair): pair is [string, PinnedEntry] =>
      isPinned(pair[1]) && JSON.stringify(pair[1]) !== JSON.stringify(before.skills.get(pair[0])),
  );
  const bundles = await lockedBundles(context, scope, policy, changed);
  const found = new Map<string, string[]>();
  for (const [at, [name, entry]] of changed.entries()) {
    const bundle = bundles[at];
    if (!bundle) {
      found.set(name, ['**Its files cannot be had, so nothing bears out its entry.**']);
      continue;
    }
    const report = await cachedReport(context, bundle);
    const isNew = entry.digest !== before.skills.get(name)?.digest;
    const shown = isNew ? [...capabilitiesOf(scannedGrant(report)), ...scannedActs(report)] : [];
    const unlisted = except(shown, capabilitiesOf(entry.grant));
    const skill = { name, bundle, origin: entry, computedHash: '' };
    const { signer } = await checkSignatures(context, { policy, root: scope.root, earlier: entry }, skill);
    const isMisnamed = entry.signer ? !isSameSigner(entry.signer, signer) : signer && entry.sourceType !== 'team';
    found.set(name, [
      ...(unlisted.length > 0 ? [`**Its files also use**, with no grant, ${capabilitiesInComment(unlisted)}`] : []),
      ...(isMisnamed ? [`**Its signer is not as the lock says:** ${signer ? code(signerLabel(signer)) : 'none'}`] : []),
    ]);
  }
  return found;
}
