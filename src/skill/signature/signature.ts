/*
 * An OpenSSF Model Signing (OMS) signature is a Sigstore bundle, whose DSSE envelope holds an in-toto statement that
 * lists each file's SHA-256.
 *
 *   files + private key -> text    sign-files.ts
 *   text + files -> Signature      read-signature.ts: who made it, and whether it fits. No trust is decided
 *   Signature + policy -> status   policy/signer-trust.ts
 */
import { oneLine } from '../../text/printable.ts';

export const signatureName = 'skill.oms.sig';

export const signatureStatuses = ['valid', 'changed', 'untrusted', 'unsigned'] as const;

export type SignatureStatus = (typeof signatureStatuses)[number];

/** Who made a signature. Anyone can choose a name, so two signers are one only if their `id` is the same too. */
export interface Signer {
  /** A certificate's subject, a keyless identity, or a key's short fingerprint. */
  name: string;
  /** What stands behind the name: the fingerprint of the chain's top key or of the bare key, or an identity's issuer. */
  id: string;
}

/** What a signature proves by itself. */
export interface Signature {
  /** Absent if it is damaged, or if its key cannot be known. */
  signer?: Signer;
  /** Why it does not vouch for the files. It completes "The signature ...". */
  mismatch?: string;
  /** The fingerprint of the key that made it. */
  key?: string;
  /** In base64: that key's certificate, if it may sign code, and then each one that issued the one before. */
  chain?: string[];
  /** `instance` is the SHA-256 of the trusted root of a Sigstore other than the public one. */
  keyless?: { subject: string; issuer: string; instance?: string };
  /** A team's server made it, with the key that this machine holds for that server. */
  isTeams?: boolean;
}

export function isSameSigner(a: Signer | undefined, b: Signer | undefined): boolean {
  return a?.name === b?.name && a?.id === b?.id;
}

/** @example signerLabel(signer); // 'CN=Releases, O=Acme (sha256:3f1c09aa71b2)' */
export function signerLabel({ name, id }: Signer): string {
  const behind = id.startsWith('sha256:') ? shortFingerprint(id) : id;
  return oneLine(name.endsWith(behind) ? name : `${name} (${behind})`, 300);
}

export function shortFingerprint(fingerprint: string): string {
  return fingerprint.slice(0, 19);
}
