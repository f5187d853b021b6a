import type { SignatureCheck } from '../../policy/signer-trust.ts';
import { signerLabel } from '../../skill/signature/signature.ts';

/** @example signatureInWords(check); // 'valid: signed by CN=Releases, O=Acme (sha256:3f1c09aa71b2)' */
export function signatureInWords({ status, signer, reason }: SignatureCheck): string {
  const detail = status === 'valid' ? `signed by ${signerLabel(signer!)}` : reason;
  return detail ? `${status}: ${detail}` : status;
}
