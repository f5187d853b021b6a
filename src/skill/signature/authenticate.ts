import { verify, X509Certificate, type KeyObject } from 'node:crypto';
import { asList, asText, mappingOf } from '../../text/record.ts';
import { hashFor, keyFingerprint, payloadType, signedBytes } from './format.ts';
import { parsePublicPem } from './pem.ts';
import { shortFingerprint, type Signature } from './signature.ts';

export interface KnownToReader {
  /** Bare keys that may have made it. */
  keys?: readonly KeyObject[];
  /** The `trusted_root.json` of each Sigstore to try besides the public one. */
  instances?: readonly string[];
}

/** `payload` is absent if the signature is not one on it. */
type Authenticated = Signature & { payload?: Buffer };

const longestChain = 10;
const forged = { mismatch: 'was not made on its own list of files by the key that it names' };

/** Works out who signed the envelope of a Sigstore bundle. */
export async function authenticate(bundle: Record<string, unknown>, known: KnownToReader): Promise<Authenticated> {
  const [envelope, material] = [mappingOf(bundle.dsseEnvelope), mappingOf(bundle.verificationMaterial)];
  const signatures = asList(envelope.signatures);
  if (envelope.payloadType !== payloadType || signatures.length !== 1)
    return { mismatch: 'is not a Sigstore bundle with one signed statement' };
  const [payload, sig] = [decode(envelope.payload), decode(mappingOf(signatures[0]).sig)];
  const message = signedBytes(payload);
  // Sigstore's clients use SHA-256 with keys of any kind but Ed25519, which takes no hash.
  const hashesFor = (key: KeyObject) => (key.asymmetricKeyType === 'ed25519' ? [null] : [hashFor(key), 'sha256']);
  const isBy = (key: KeyObject) => hashesFor(key).some((hash) => hash !== undefined && verify(hash, message, key, sig));

  try {
    if (material.publicKey) {
      const { hint, rawBytes } = mappingOf(material.publicKey);
      const given = rawBytes ? parsePublicPem(decode(rawBytes).toString(), 'the signature').keys : [];
      const key =
        [...given, ...(known.keys ?? [])].find(isBy) ??
        (await import('./recover-key.ts')).keyWithHint(asText(hint), message, sig);
      if (!key || !isBy(key)) return forged;
      const id = keyFingerprint(key);
      return { payload, key: id, signer: { name: `key ${shortFingerprint(id)}`, id } };
    }

    const listed = material.certificate
      ? [material.certificate]
      : mappingOf(material.x509CertificateChain).certificates;
    const certificates = asList(listed)
      .slice(0, longestChain)
      .map((certificate) => new X509Certificate(decode(mappingOf(certificate).rawBytes)));
    const [leaf] = certificates;
    if (!leaf) return { mismatch: 'names neither a key nor a certificate' };
    if (!isBy(leaf.publicKey)) return forged;
    const isLogged = asList(material.tlogEntries).length > 0;
    const proof =
      (isLogged && (await import('./keyless.ts')).keylessSigner(bundle, message, known.instances)) ||
      (await import('./chain.ts')).certifiedSigner(leaf, certificates.slice(1));
    return { payload, key: keyFingerprint(leaf.publicKey), ...proof };
  } catch (error) {
    // OpenSSL and the ASN.1 reader have no common class of error. Failing here never makes a signature count.
    if (!(error instanceof Error)) throw error;
    return { mismatch: 'holds a key or certificate that cannot be read' };
  }
}

function decode(base64: unknown): Buffer {
  return Buffer.from(asText(base64), 'base64');
}
