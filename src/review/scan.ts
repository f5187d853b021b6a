import { basename } from 'node:path';
import { SkillmoatError } from '../error.ts';
import type { SeenCapability } from '../grant/capability.ts';
import type { Verdict } from '../grant/level.ts';
import { judge } from '../policy/apply-policy.ts';
import { loadPolicy } from '../policy/load-policy.ts';
import { limitsOf } from '../policy/policy.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot } from '../settings/project-root.ts';
import { manifestOf, type Bundle } from '../skill/bundle.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { cachedReport } from '../sources/report-cache.ts';
import { oneLine } from '../text/printable.ts';
import { obstaclesTo, type Obstacle } from '../trust/obstacles.ts';
import { Pins } from '../trust/pins.ts';
import { provenanceFacts } from '../trust/provenance.ts';
import { readRevocations } from '../trust/revocations.ts';
import type { Finding, Report } from '../vet/report.ts';
import { lockApprovals } from './lock-approvals.ts';
import { loadedTargets, targetsAt, type ScanTarget } from './scan-targets.ts';

export interface ScanOptions {
  /** Folders, archives or SKILL.md files. With none, every skill that the agents on this machine would load. */
  paths?: readonly string[];
  /** Called as each skill is done, with the number done so far. */
  onResult?: (result: ScanResult, done: number) => void;
}

export interface ScanResult {
  /** The skill's folder. One inside an archive is `skills.zip!/pdf`. */
  path: string;
  name: string;
  /** `null` if the skill could not be read. */
  digest: string | null;
  verdict: Verdict;
  capabilities: SeenCapability[];
  findings: Finding[];
}

/**
 * Scans skills on disk under the policy in force. What the lock approves for a skill's digest is a notice.
 * Only one skill's files are in memory at a time.
 *
 * @example (await scan(context, { paths: ['skills'] })).filter(({ verdict }) => verdict !== 'pass')
 */
export async function scan(context: Context, { paths = [], onResult }: ScanOptions = {}): Promise<ScanResult[]> {
  const policy = await loadPolicy(context, findProjectRoot(context));
  const limits = limitsOf(policy);
  const [revoked, pins] = [readRevocations(context), new Pins(context)];
  const withApprovals = lockApprovals(context);
  const judged = (report: Report) => withApprovals(judge(report, policy, { trustProject: true }));
  const results = new Map<string, ScanResult>();
  for (const path of paths.length > 0 ? paths : [undefined]) {
    let found = 0;
    for await (const target of path === undefined ? loadedTargets(context, limits) : targetsAt(context, path, limits)) {
      found++;
      context.progress(`Scanning ${target.path}`);
      if (results.has(target.path)) continue;
      const result = await scanOne(context, target, judged);
      if (policy.length > 0 || revoked.size > 0) {
        const isLoaded = path === undefined || pins.isInAgentFolder(result.path);
        const provenance = isLoaded ? provenanceFacts(context, policy, pins.identify(result.path, result.name)) : {};
        const digest = revoked.has(result.digest ?? '') ? result.digest! : provenance.digest;
        refuse(result, obstaclesTo({ ...provenance, digest }, policy, revoked));
      }
      results.set(target.path, result);
      onResult?.(result, results.size);
    }
    if (found === 0 && paths.length > 1) context.warn(`${path} holds no skill`);
  }
  if (results.size === 0 && paths.length > 0)
    throw new SkillmoatError('no_skills', `no skill is in ${paths.join(', ')}`, {
      hint: 'a skill is a folder with a SKILL.md',
    });
  return [...results.values()];
}

function refuse(result: ScanResult, obstacles: Obstacle[]): void {
  for (const { reason } of obstacles.toReversed()) {
    result.findings.unshift({
      rule: 'skill-refused',
      level: 'block',
      file: manifestName,
      line: 1,
      message: oneLine(reason),
    });
    result.verdict = 'block';
  }
}

async function scanOne(context: Context, target: ScanTarget, judged: (report: Report) => Report): Promise<ScanResult> {
  const { path } = target;
  const folderName = basename(path.replace(/!\/$/, ''));
  let bundle: Bundle;
  try {
    bundle = await target.read();
  } catch (error) {
    // Ours and the system's errors have a code. Any other is a fault, and must not pass for an unreadable skill.
    if (!(error instanceof Error && 'code' in error)) throw error;
    const message = oneLine(error.message, 300);
    const findings: Finding[] = [
      { rule: 'unreadable-skill', level: 'incomplete', file: manifestName, line: 1, message },
    ];
    return { path, name: folderName, digest: null, verdict: 'incomplete', capabilities: [], findings };
  }
  const report = judged(await cachedReport(context, bundle));
  const name = manifestOf(bundle).name ?? folderName;
  // A copy, because a slice of a string keeps the whole file that it came from in memory.
  const { digest, verdict, capabilities, findings } = report;
  return structuredClone({ path, name, digest, verdict, capabilities, findings });
}
