import { dynamic } from '../grant/capability.ts';
import { verdictOf, gravestFirst } from '../grant/level.ts';
import { oneLine } from '../text/printable.ts';
import type { Finding, Report } from '../vet/report.ts';
import { layerRefusingHost, type Policy } from './policy.ts';
import { forbiddenBy } from './refusals.ts';

const strength = { project: 0, user: 1, team: 2, machine: 3 };

export interface ApplyOptions {
  /**
   * Whether the project's own waivers set findings aside. They do for `scan`, which the project runs on itself. For an
   * install the project may be a stranger's, so its waiver only lowers a finding to `consent`.
   */
  trustProject?: boolean;
  now?: Date;
}

/** The report as policy sees it: hosts outside `allowedHosts` are findings, and waived findings are notices. */
export function applyPolicy(
  report: Report,
  policy: Policy,
  { trustProject = false, now = new Date() }: ApplyOptions = {},
): Report {
  if (policy.length === 0) return report;
  const today = now.toISOString().slice(0, 10);
  /** Only the layers given may set the finding aside. */
  const waive = (finding: Finding, layers: Policy): Finding => {
    if (finding.level === 'notice') return finding;
    for (const { layer, waivers = [] } of layers.toSorted((a, b) => strength[b.layer] - strength[a.layer])) {
      const waiver = waivers.find(
        ({ digest, rule, expires = today }) => digest === report.digest && rule === finding.rule && expires >= today,
      );
      const level = layer === 'project' && !trustProject ? 'consent' : 'notice';
      if (waiver) return { ...finding, level, waived: { level: finding.level, reason: waiver.reason, by: layer } };
    }
    return finding;
  };
  const hosts = report.capabilities.flatMap(({ kind, value, file, line }): Finding[] => {
    const refusing = kind === 'host' ? policy.filter((layer) => layerRefusingHost([layer], value)) : [];
    const { layer } = refusing.sort((a, b) => strength[b.layer] - strength[a.layer])[0] ?? {};
    if (!layer) return [];
    const host = value === dynamic ? 'a host chosen at run time' : oneLine(value, 200);
    const message = `contacts ${host}, which is not among the allowedHosts of the ${layer} policy`;
    // A waiver from a weaker layer would loosen this one.
    const entitled = policy.filter((other) => strength[other.layer] >= strength[layer]);
    return [waive({ rule: 'host-not-allowed', level: 'consent', file, line, message }, entitled)];
  });
  return withFindings(report, [...report.findings.map((finding) => waive(finding, policy)), ...hosts]);
}

/** `applyPolicy` for commands that only report: a forbidden capability, which stops an install, is a `block` finding. */
export function judge(report: Report, policy: Policy, options?: ApplyOptions): Report {
  const applied = applyPolicy(report, policy, options);
  const forbidden = report.capabilities.flatMap(({ file, line, ...capability }) =>
    forbiddenBy(policy, [capability]).map((message): Finding => ({
      rule: 'capability-forbidden',
      level: 'block',
      file,
      line,
      message: oneLine(message),
    })),
  );
  return withFindings(applied, [...forbidden, ...applied.findings]);
}

/** The report with findings that no scan of its files alone can make. */
export function addFindings(report: Report, findings: readonly Finding[]): Report {
  return findings.length > 0 ? withFindings(report, [...findings, ...report.findings]) : report;
}

export function withFindings(report: Report, findings: Finding[]): Report {
  return { ...report, findings: gravestFirst(findings), verdict: verdictOf(findings) };
}
