import { bundleFromJSON } from '@sigstore/bundle';
import { TrustedRoot } from '@sigstore/protobuf-specs';
import seeds from '@sigstore/tuf/seeds.json' with { type: 'json' };
import { toSignedEntity, toTrustMaterial, Verifier, type SignedEntity } from '@sigstore/verify';
import { sha256 } from '../../files/hash.ts';
import { shortFingerprint, type Signature } from './signature.ts';

/** The public Sigstore's authorities and logs, as its own client ships them. */
const publicRoot = Buffer.from(seeds['https://tuf-repo-cdn.sigstore.dev'].targets['trusted_root.json'], 'base64');

/**
 * The identity that a Sigstore certified and logged for a bundle; `undefined` if none of those known did.
 * `message` is what the bundle's signature covers.
 */
export function keylessSigner(
  bundle: unknown,
  message: Buffer,
  instances: readonly string[] = [],
): Pick<Signature, 'signer' | 'keyless'> | undefined {
  for (const root of [undefined, ...instances]) {
    const { subjectAlternativeName: subject, extensions } =
      identityUnder(root ?? publicRoot.toString(), bundle, message) ?? {};
    const issuer = extensions?.issuer;
    if (!subject || !issuer) continue;
    const instance = root && sha256(root);
    // Another Sigstore can certify any name and issuer, so its signers are not the public one's.
    const id = instance ? `${issuer} by ${shortFingerprint(`sha256:${instance}`)}` : issuer;
    return { signer: { name: subject, id }, keyless: { subject, issuer, instance } };
  }
  return undefined;
}

function identityUnder(root: string, bundle: unknown, message: Buffer) {
  try {
    const verifier = new Verifier(toTrustMaterial(TrustedRoot.fromJSON(JSON.parse(root))));
    return verifier.verify(entityOf(bundle, message)).identity;
  } catch {
    // Besides its own errors, the verifier lets through those of its parsers. Each means that this root does not vouch.
    return undefined;
  }
}

/** Rekor 2 logs an envelope by the hash of the signed message, where the verifier knows only that of the payload. */
function entityOf(bundle: unknown, message: Buffer): SignedEntity {
  const entity = toSignedEntity(bundleFromJSON(bundle));
  const isOfPayload = entity.signature.compareDigest.bind(entity.signature);
  entity.signature.compareDigest = (digest) => isOfPayload(digest) || digest.toString('hex') === sha256(message);
  return entity;
}
