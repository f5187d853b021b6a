import { addFindings } from '../../policy/apply-policy.ts';
import { signatureFindings } from '../../policy/signature-findings.ts';
import { judgeSignatures } from '../../policy/signer-trust.ts';
import { readSignature } from '../../skill/signature/read-signature.ts';
import type { Report } from '../../vet/report.ts';

/** Once approved, the server's signature stands for the author's. So a reviewer is the last to hear that it does not fit. */
export async function withSignatureJudged(report: Report, signature: Uint8Array): Promise<Report> {
  const { check } = judgeSignatures([await readSignature(signature, report)], []);
  return addFindings(report, signatureFindings(check));
}
