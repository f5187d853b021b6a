import { basename, join, relative, sep } from 'node:path';
import { readManifest } from '../agents/candidates.ts';
import { isInside, realPath, statOf } from '../files/read.ts';
import { packagePath } from '../package.ts';
import { policyRequires, type Policy } from '../policy/policy.ts';
import { judgeSignatures } from '../policy/signer-trust.ts';
import { signersFor } from '../policy/signers.ts';
import { hashInstalled } from '../project/installed-files.ts';
import { shownAddress, type LockEntry } from '../project/lock-entry.ts';
import type { Context } from '../settings/context.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import type { Signature } from '../skill/signature/signature.ts';
import { patchOf } from '../sources/adapt/adaptation.ts';
import { sourceNamesOf, upstreamNamesOf } from '../sources/source-policy.ts';
import { beforePatch, digestsOf } from './identities.ts';
import { integrityOf } from './integrity.ts';
import { liesUnder } from './lies-under.ts';
import { approvedDigest } from './locked-grant.ts';
import type { SkillFacts } from './obstacles.ts';
import type { KnownSkill } from './pins.ts';
import { recordedSignatures } from './signature-records.ts';

/** How a skill on disk got there, as far as policy cares. One that a run mounts was judged as the run was planned. */
export function provenanceFacts(context: Context, policy: Policy, known: KnownSkill): SkillFacts {
  const locked = known.pin ?? known.unpinned ?? known.outer?.pin ?? known.linked;
  const identity = identityOf(known, locked?.entry);
  if (policy.length === 0 || known.mounted) return identity;
  const mustBeNamed =
    policyRequires(policy, 'requireApproved') &&
    !isApprovedInLock(context, known) &&
    !isInside(realPath(packagePath('skills')), known.folder);
  const sourceNames = locked && sourceNamesOf(locked.entry, locked.scope.root).map(shownAddress);
  const signers = signersFor(policy, sourceNames ?? []);
  return {
    ...identity,
    names: [known.name, basename(known.folder), locked?.entry.originalName ?? declaredName(known) ?? []].flat(),
    sourceNames,
    upstreamNames: locked && upstreamNamesOf(locked.entry, locked.scope.root),
    signatureRefusals: signers.some(({ required }) => required)
      ? judgeSignatures(signaturesOfPin(context, known), signers).refusals
      : undefined,
    unpinned: known.unpinned !== undefined,
    linked: known.linked !== undefined,
    isUnder: mustBeNamed ? (path) => liesUnder(context, path, known.folder) : undefined,
  };
}

function identityOf({ folder, outer }: KnownSkill, entry: LockEntry | undefined): SkillFacts {
  const { digest, sourceDigest } = entry ?? {};
  const patch = entry && patchOf(entry);
  if (!outer?.pin?.entry.wholePlugin) return { digest, sourceDigest, patch, unpatchedDigests: patch && [patch.from] };
  const pluginFiles = () => beforePatch(hashInstalled(outer.folder), patch);
  const prefix = `${relative(outer.folder, folder).replaceAll(sep, '/')}/`;
  const replaced = Object.entries(patch?.replaced ?? {}).flatMap(([path, hash]): [string, string][] =>
    path.startsWith(prefix) ? [[path.slice(prefix.length), hash]] : [],
  );
  const own = replaced.length > 0 && beforePatch(hashInstalled(folder), { replaced: Object.fromEntries(replaced) });
  const unpatchedDigests = patch && [patch.from, ...(own ? digestsOf(own) : [])];
  return { digest, sourceDigest, unpatchedDigests, pluginFiles };
}

/** A plugin's skill goes by its folder's name, which need not be the one in its frontmatter. */
function declaredName({ folder, outer }: KnownSkill): string | undefined {
  return outer && readManifest(folder)?.name;
}

/** Those that were found when the skill was installed here, as long as its files are still the pinned ones. */
export function signaturesOfPin(context: Context, known: KnownSkill): Signature[] | undefined {
  const { entry } = known.pin ?? known.outer?.pin ?? {};
  return entry && isApprovedInLock(context, known)
    ? recordedSignatures(context, entry, approvedDigest(entry))
    : undefined;
}

/** An edit that `grant --current` approved is in no lock, nor is a skill that was put inside a pinned one later. */
function isApprovedInLock(context: Context, known: KnownSkill): boolean {
  const holder = known.pin ? known : known.outer;
  if (!holder || !statOf(holder.folder)) return holder !== undefined;
  const { kind, difference } = integrityOf(context, holder);
  const manifest = relative(holder.folder, join(known.folder, manifestName)).replaceAll(sep, '/');
  return kind === 'pinned' && (holder === known || difference!.approved.some(({ path }) => path === manifest));
}
