import { createPublicKey, sign, type KeyObject, type X509Certificate } from 'node:crypto';
import type { FileHash } from '../digest.ts';
import {
  bundleType,
  hashFor,
  hintOf,
  inertNames,
  payloadType,
  predicateType,
  signedBytes,
  statementType,
  subjectDigest,
} from './format.ts';

export interface SigningKey {
  /** On a curve that `hashFor` knows. */
  privateKey: KeyObject;
  /** The key's own first. With none, the signature names the bare key. */
  certificates?: readonly X509Certificate[];
}

/** The text of an OMS signature on exactly these files. */
export function signFiles(
  subject: string,
  files: readonly Pick<FileHash, 'path' | 'sha256'>[],
  { privateKey, certificates = [] }: SigningKey,
): string {
  const resources = files.map(({ path, sha256 }) => ({ algorithm: 'sha256', digest: sha256, name: path }));
  const ignored = ['.git', ...inertNames].filter((name) => !files.some(({ path }) => path === name));
  const payload = Buffer.from(
    JSON.stringify({
      _type: statementType,
      subject: [{ name: subject, digest: { sha256: subjectDigest(resources) } }],
      predicateType,
      predicate: {
        serialization: { method: 'files', hash_type: 'sha256', allow_symlinks: false, ignore_paths: ignored },
        resources,
      },
    }),
  );
  const material =
    certificates.length > 0
      ? {
          x509CertificateChain: { certificates: certificates.map(({ raw }) => ({ rawBytes: raw.toString('base64') })) },
        }
      : { publicKey: { hint: hintOf(createPublicKey(privateKey)) } };
  const sig = sign(hashFor(privateKey), signedBytes(payload), privateKey).toString('base64');
  return `${JSON.stringify({
    mediaType: bundleType,
    verificationMaterial: { ...material, tlogEntries: [] },
    dsseEnvelope: { payload: payload.toString('base64'), payloadType, signatures: [{ sig, keyid: '' }] },
  })}\n`;
}
