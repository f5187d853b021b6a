import { formatCapability, type Capability } from '../grant/capability.ts';
import { rankOf, verdictOf } from '../grant/level.ts';
import { layerForbidding, layerRefusingHost, type Policy } from '../grant/policy.ts';
import type { Finding, Report } from '../vet/report.ts';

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
  const hosts = report.capabilities.flatMap(({ kind, value, file, line }): Finding[] => {
    const layer = kind === 'host' && layerRefusingHost(policy, value);
    return layer
      ? [
          {
            rule: 'host-not-allowed',
            level: 'consent',
            file,
            line,
            message: `contacts ${value}, which is not among the allowedHosts of the ${layer.layer} policy`,
          },
        ]
      : [];
  });
  const today = now.toISOString().slice(0, 10);
  const waivers = policy.flatMap(({ layer, waivers = [] }) =>
    waivers
      .filter(({ digest, expires }) => digest === report.digest && (expires ?? today) >= today)
      .map((waiver) => ({ ...waiver, layer })),
  );
  const findings = [...report.findings, ...hosts]
    .map((finding): Finding => {
      const waiver = finding.level !== 'notice' && waivers.find(({ rule }) => rule === finding.rule);
      if (!waiver) return finding;
      const level = waiver.layer === 'project' && !trustProject ? 'consent' : 'notice';
      return { ...finding, level, waived: { level: finding.level, reason: waiver.reason, by: waiver.layer } };
    })
    .sort((a, b) => rankOf(b.level) - rankOf(a.level));
  return { ...report, findings, verdict: verdictOf(findings) };
}

/** Why policy refuses these capabilities outright. No flag or waiver overrides it. */
export function forbiddenBy(policy: Policy, capabilities: readonly Capability[]): string[] {
  return capabilities.flatMap((capability) => {
    const layer = layerForbidding(policy, capability);
    return layer ? [`${formatCapability(capability)} is forbidden by ${layer.path}`] : [];
  });
}
