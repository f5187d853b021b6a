import type { X509Certificate } from 'node:crypto';
import { X509Certificate as Extensions } from '@sigstore/core';
import { keyFingerprint } from './format.ts';
import { isIssuer } from './issuer.ts';
import type { Signature } from './signature.ts';

const codeSigning = '1.3.6.1.5.5.7.3.3';
const nameConstraints = '2.5.29.30';

/** The signer that a certificate names, with as much of its chain as holds. The others may be in any order. */
export function certifiedSigner(
  leaf: X509Certificate,
  others: readonly X509Certificate[],
): Pick<Signature, 'signer' | 'chain'> {
  const chain = [leaf];
  for (let issuer; (issuer = others.find((each) => mayExtend(chain, each)));) chain.push(issuer);
  const name =
    leaf.subject?.split('\n').toReversed().join(', ') || (leaf.subjectAltName ?? 'a certificate with no name');
  return {
    signer: { name, id: keyFingerprint(chain.at(-1)!.publicKey) },
    chain: maySignCode(leaf) ? chain.map(({ raw }) => raw.toString('base64')) : undefined,
  };
}

/** Limits on names are not checked here, so an authority that has them vouches for nothing. */
function mayExtend(chain: readonly X509Certificate[], issuer: X509Certificate): boolean {
  if (chain.includes(issuer) || !isIssuer(issuer, chain.at(-1)!)) return false;
  const extensions = extensionsOf(issuer);
  const mostBelow = extensions.extBasicConstraints?.pathLenConstraint ?? Infinity;
  return chain.length - 1 <= mostBelow && !extensions.extension(nameConstraints);
}

/** Node's `keyUsage` is the extended one. A certificate that was issued for TLS alone signs no skill. */
function maySignCode(leaf: X509Certificate): boolean {
  return (leaf.keyUsage?.includes(codeSigning) ?? true) && (extensionsOf(leaf).extKeyUsage?.digitalSignature ?? true);
}

function extensionsOf(certificate: X509Certificate): Extensions {
  return Extensions.parse(certificate.toString());
}
