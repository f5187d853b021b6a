import { applyPolicy } from '../../policy/apply-policy.ts';
import type { Policy } from '../../policy/policy.ts';
import { ApiError } from '../../protocol/errors.ts';
import type { ScanReport } from '../../protocol/report.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/wording.ts';
import type { Report } from '../../vet/report.ts';

/** Where a skill holds a credential, unless the team's policy waives the rule for these very files. */
export function secretsIn(report: ScanReport, policy: Policy): string[] {
  // A waiver passes over notices, which is all that a secret is to whoever installs it.
  const findings = report.findings.flatMap((finding) =>
    finding.rule === 'embedded-secret' ? [{ ...finding, level: 'block' }] : [],
  );
  return applyPolicy({ ...report, capabilities: [], findings } as Report, policy)
    .findings.filter(({ waived }) => !waived)
    .map(({ file, line, message }) => `${oneLine(file, 200)}:${line} ${message}`);
}

/** Every member can read what the directory holds, so no `force` overrides this. */
export function refuseSecrets(report: ScanReport, policy: Policy): void {
  const secrets = secretsIn(report, policy);
  if (secrets.length === 0) return;
  throw new ApiError(422, 'embedded_secret', `the directory takes no secret: ${listSome(secrets, 5)}`, {
    hint: `revoke it and read it from an environment variable; if it is made up, an admin can waive embedded-secret for ${report.digest} in the team's policy`,
  });
}
