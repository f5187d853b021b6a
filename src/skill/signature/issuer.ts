import type { X509Certificate } from 'node:crypto';

/** A repository's skills share one chain, and each check of a P-384 signature takes about a millisecond. */
const answers = new Map<string, boolean>();
const mostAnswers = 1000;

/** Whether an authority's certificate signed another. */
export function isIssuer(issuer: X509Certificate, certificate: X509Certificate): boolean {
  const pair = `${issuer.fingerprint256} ${certificate.fingerprint256}`;
  if (answers.size > mostAnswers) answers.clear();
  if (!answers.has(pair))
    answers.set(pair, issuer.ca && certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey));
  return answers.get(pair)!;
}
