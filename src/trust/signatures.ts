import { namesAnySigners, type Policy } from '../policy/policy.ts';
import { signatureFindings } from '../policy/signature-findings.ts';
import type { SignatureCheck } from '../policy/signer-trust.ts';
import type { LockEntry, PinnedEntry } from '../project/lock-entry.ts';
import type { Context } from '../settings/context.ts';
import { fileOf, type Bundle } from '../skill/bundle.ts';
import { isSameSigner, signatureName, signerLabel, type Signature, type Signer } from '../skill/signature/signature.ts';
import { adaptationOf } from '../sources/adapt/adaptation.ts';
import { sourceNamesOf } from '../sources/source-policy.ts';
import type { SourcedSkill } from '../sources/source.ts';
import type { Finding } from '../vet/report.ts';
import { recordedSignatures } from './signature-records.ts';

export interface CheckedSignatures {
  /** Its team's and then its own. Absent if there is nothing to remember. */
  found?: Signature[];
  /** Absent if it is unsigned. */
  check?: SignatureCheck;
  /** Whom its lock entry should name. It is the same on every machine, whatever each one trusts. */
  signer?: Signer;
  /** How that differs from whom the entry names now. */
  change?: string;
  /** Why policy refuses the skill. */
  refusals: string[];
  findings: Finding[];
}

export interface SignatureBaseline {
  policy: Policy;
  /** Where the lock's relative paths start. */
  root: string;
  /** The skill's entry in the lock and, if an update replaces them, that entry's files. */
  earlier?: LockEntry;
  oldBundle?: Bundle;
}

/** Checks a skill's signatures against its files as its source has them. */
export async function checkSignatures(
  context: Context,
  { policy, root, earlier, oldBundle }: SignatureBaseline,
  { origin, bundle, unadapted = bundle, teamSignatures }: SourcedSkill,
): Promise<CheckedSignatures> {
  const [own, isTeams] = [fileOf(unadapted, signatureName), origin.sourceType === 'team'];
  const oldOwn = oldBundle && fileOf(oldBundle, signatureName);
  if (!own && !oldOwn && !isTeams && !earlier?.signer && !namesAnySigners(policy))
    return { refusals: [], findings: [] };

  const [{ signersFor, knownTo }, { judgeSignatures }] = await Promise.all([
    import('../policy/signers.ts'),
    import('../policy/signer-trust.ts'),
  ]);
  const layers = signersFor(policy, sourceNamesOf(origin, root));
  const read = async ({ bytes }: { bytes: Uint8Array }, files: Bundle) =>
    (await import('../skill/signature/read-signature.ts')).readSignature(bytes, files, knownTo(layers));
  const isCopy = !teamSignatures && (isTeams || adaptedDigestsOf(earlier).includes(unadapted.digest));
  const found = isCopy
    ? recordedSignatures(context, origin, unadapted.digest)
    : [...(teamSignatures ?? []), ...(own ? [await read(own, unadapted)] : [])];

  const { check, refusals } = judgeSignatures(found, layers);
  const [first] = found ?? [];
  const isLockedCopy = !found && [earlier?.digest, earlier?.patch?.from].includes(unadapted.digest);
  const signer = isLockedCopy ? earlier?.signer : signerOf(first);
  // An entry of release 0.1.0 names no signer, but its files do.
  const before = earlier?.signer ?? (oldOwn && !isTeams ? signerOf(await read(oldOwn, oldBundle)) : undefined);
  return {
    found: isTeams && !first?.isTeams ? undefined : found,
    check: check.status === 'unsigned' ? undefined : check,
    signer,
    change: signerChange(before, signer),
    refusals,
    findings: signatureFindings(check),
  };
}

/** Whether a locked skill's signature matters here, and only its source, not a copy, can show it. */
export function needsSourceToVerify(context: Context, policy: Policy, entry: PinnedEntry): boolean {
  return (
    (entry.signer !== undefined || namesAnySigners(policy)) &&
    (entry.sourceType === 'team' || adaptedDigestsOf(entry).length > 0) &&
    !recordedSignatures(context, entry, entry.digest)
  );
}

/** The digests of an entry's files once others were brought in, and once they were patched. */
function adaptedDigestsOf(entry: LockEntry | undefined): (string | undefined)[] {
  const { patch, brought, rewritten } = (entry && adaptationOf(entry)) ?? {};
  return [...(patch ? [patch.to] : []), ...(brought || rewritten ? [patch?.from ?? entry!.digest] : [])];
}

function signerOf(signature: Signature | undefined): Signer | undefined {
  return signature?.mismatch ? undefined : signature?.signer;
}

function signerChange(before: Signer | undefined, after: Signer | undefined): string | undefined {
  if (!before || isSameSigner(before, after)) return undefined;
  return after
    ? `its signer changes from ${signerLabel(before)} to ${signerLabel(after)}`
    : `it is no longer signed by ${signerLabel(before)}`;
}
