import { X509Certificate } from 'node:crypto';
import { sha256 } from '../files/hash.ts';
import { keyFingerprint } from '../skill/signature/format.ts';
import { isIssuer } from '../skill/signature/issuer.ts';
import { signerLabel, type Signature, type SignatureStatus, type Signer } from '../skill/signature/signature.ts';
import { matchesWildcard } from '../text/wildcard.ts';
import type { LayerSigners, TrustedSigners } from './signers.ts';

/** A skill's signature, as this machine judges it. */
export interface SignatureCheck {
  status: SignatureStatus;
  signer?: Signer;
  /** Why it is `changed` or `untrusted`, as a sentence. */
  reason?: string;
}

/**
 * `signatures` are a skill's team's, if any, and then its own; `undefined` if they are not known. One is valid if someone other than the project trusts
 * its signer, and no layer that names signers leaves it out. `refusals` are for the layers that require a signature.
 */
export function judgeSignatures(
  signatures: readonly Signature[] | undefined,
  layers: readonly LayerSigners[],
): { check: SignatureCheck; refusals: string[] } {
  const judged = (signatures ?? []).map((signature) => judgeSignature(signature, layers));
  const { check } = judged.find((each) => each.check.status === 'valid') ?? judged[0] ?? { check: unsigned };
  const lack = signatures
    ? 'it is unsigned'
    : 'none was checked for these files; `skillmoat install` checks a locked skill';
  const refusals = layers
    .filter((layer) => layer.required && check.status !== 'valid')
    .filter((layer) => !(namesSigners(layer) && judged.some(({ isAccepted }) => isAccepted)))
    .map(({ path }) => `${path} requires a trusted signature, and ${check.reason ?? lack}`);
  return { check, refusals };
}

const unsigned: SignatureCheck = { status: 'unsigned' };

function judgeSignature(
  signature: Signature,
  layers: readonly LayerSigners[],
): { check: SignatureCheck; isAccepted?: boolean } {
  const { signer, mismatch } = signature;
  if (mismatch || !signer) return { check: { status: 'changed', signer, reason: `its signature ${mismatch}` } };
  const untrusted = (why: string): SignatureCheck => ({
    status: 'untrusted',
    signer,
    reason: `its signer, ${signerLabel(signer)}, ${why}`,
  });
  const naming = layers.filter(namesSigners);
  const [refusal] = naming.flatMap((layer) => doubtOf(layer, signature, layer.path) ?? []);
  if (refusal) return { check: untrusted(refusal) };
  if (signature.isTeams || naming.some(({ layer }) => layer !== 'project'))
    return { check: { status: 'valid', signer }, isAccepted: true };
  const why = naming.length > 0 ? "is named only by the project's own policy" : 'is not one that you trust';
  return { check: untrusted(why), isAccepted: true };
}

function namesSigners({ roots, keys, identities }: TrustedSigners): boolean {
  return roots.length + keys.length + identities.length > 0;
}

/** Why these signers do not include a signature's, if they do not. */
function doubtOf({ roots, keys, identities }: TrustedSigners, signature: Signature, place: string): string | undefined {
  const { key, keyless, chain = [] } = signature;
  const isNamed = ({ subject, issuer, trustedRoot }: TrustedSigners['identities'][number]) =>
    keyless?.issuer === issuer &&
    keyless.instance === (trustedRoot && sha256(trustedRoot)) &&
    matchesWildcard(subject, keyless.subject);
  if (keys.some((each) => keyFingerprint(each) === key) || identities.some(isNamed)) return undefined;

  const certificates = chain.map((der) => new X509Certificate(Buffer.from(der, 'base64')));
  const paths = roots.flatMap((root) => {
    const last = certificates.findIndex((each) => each.raw.equals(root.raw) || isIssuer(root, each));
    return last < 0 ? [] : [[...certificates.slice(0, last + 1), root]];
  });
  if (paths.length === 0) return `is not among the signers of ${place}`;
  // Such a signature has no trusted time, so it counts for as long as its certificates do.
  const isInForce = ({ validFrom, validTo }: X509Certificate) =>
    Date.parse(validFrom) <= Date.now() && Date.now() <= Date.parse(validTo);
  return paths.some((path) => path.every(isInForce))
    ? undefined
    : 'has a certificate that has expired or is not yet valid';
}
