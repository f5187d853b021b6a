import { basename, dirname } from 'node:path';
import { isExpected } from '../../error.ts';
import { list, type ListedSkill } from '../../install/commands/list.ts';
import { lockedBundles } from '../../install/plan/locked-bundles.ts';
import { loadPolicy } from '../../policy/load-policy.ts';
import { limitsOf, type Policy } from '../../policy/policy.ts';
import { accountScope } from '../../project/account-scope.ts';
import { isPinned, type PinnedEntry } from '../../project/lock-entry.ts';
import { readLock } from '../../project/lock-file.ts';
import { scopeOf } from '../../project/scope.ts';
import { isFolder } from '../../project/status.ts';
import type { Context } from '../../settings/context.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { formatPatch } from '../../skill/patch/format-patch.ts';
import { readFolderBundle } from '../../skill/tree/read-bundle.ts';
import { patchOf } from '../../sources/adapt/adaptation.ts';
import { readLockedPatch } from '../../sources/adapt/patch.ts';
import { inBatches } from '../../sources/in-batches.ts';
import { scanMany } from '../../trust/scan-many.ts';
import { checkSignatures } from '../../trust/signatures.ts';
import type { Bill, BilledSkill } from './bill.ts';
import { inheritedLicences, teamLicenceFiles } from './inherited-licences.ts';

/** Every skill that `list` shows. A pinned one is described as it is pinned, even if its copy is edited or missing. */
export async function installedBill(context: Context, global = false): Promise<Bill> {
  const scope = scopeOf(context, global);
  const policy = await loadPolicy(context, global ? undefined : scope.root);
  const listed = await list(context, { global });
  const skills: BilledSkill[] = [];
  const account = accountScope(context);
  for (const place of global ? [scope, account] : [scope]) {
    const { skills: entries } = readLock(place);
    const pinned = [...entries].filter((pair): pair is [string, PinnedEntry] => isPinned(pair[1]));
    const bundles = await lockedBundles(context, place, policy, pinned);
    const pinnedFiles = new Map(pinned.map(([name], index) => [name, bundles[index]]));
    const inherited = await inheritedLicences(context, { root: place.root, policy }, pinned, pinnedFiles);
    for (const skill of listed.filter(({ path }) => (dirname(path) === account.sharedFolder) === (place === account))) {
      const { name, status } = skill;
      const entry = skill.source === null || status === 'linked' ? undefined : entries.get(name);
      const bundle = isPinned(entry) ? pinnedFiles.get(name) : await filesOnDisk(skill, policy);
      if (!bundle) context.warn(`the files of ${name} cannot be had, so its licence and needs are not listed`);
      const origin = entry ?? { source: skill.path, sourceType: 'local' };
      const where = { policy, root: place.root, earlier: entry };
      const signed = bundle && (await checkSignatures(context, where, { name, bundle, origin, computedHash: '' }));
      const patch = entry && patchOf(entry);
      const patchText = patch && formatPatch(readLockedPatch(place.root, patch));
      skills.push({
        name,
        status,
        entry,
        bundle,
        signature: signed?.check,
        patchText,
        inheritedLicence: inherited.get(name),
      });
    }
  }
  await inBatches(
    skills,
    async (skill) => (skill.licenceFiles = await teamLicenceFiles(context, skill.name, skill.entry)),
  );
  for await (const [skill, report] of scanMany(context, skills, ({ bundle }) => bundle)) skill.report = report;
  return global
    ? { kind: 'user', name: 'user skills', skills }
    : { kind: 'project', name: basename(scope.root), skills };
}

async function filesOnDisk({ path }: ListedSkill, policy: Policy): Promise<Bundle | undefined> {
  if (!isFolder(path)) return undefined;
  return readFolderBundle(path, { skipLitter: true, limits: limitsOf(policy) }).catch((error: unknown) => {
    if (!isExpected(error)) throw error;
    return undefined;
  });
}
