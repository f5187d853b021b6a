import { signatureName } from '../skill/signature/signature.ts';
import type { Finding } from '../vet/report.ts';
import type { SignatureCheck } from './signer-trust.ts';

export function signatureFindings({ status, reason }: SignatureCheck): Finding[] {
  return status === 'changed'
    ? [{ rule: 'signature-mismatch', level: 'consent', file: signatureName, line: 1, message: reason! }]
    : [];
}
