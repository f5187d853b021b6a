import { basename } from 'node:path';
import { SkillmoatError } from '../error.ts';
import type { SeenCapability } from '../grant/capability.ts';
import type { Verdict } from '../grant/level.ts';
import { judge } from '../policy/apply-policy.ts';
import { loadPolicy } from '../policy/load-policy.ts';
import { limitsOf } from '../policy/policy.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot } from '../settings/project-root.ts';
import { manifestOf } from '../skill/bundle.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { oneLine } from '../text/printable.ts';
import { whyRevoked } from '../trust/identities.ts';
import { licenceAtLoad } from '../trust/licence-facts.ts';
import { obstaclesTo, type Obstacle } from '../trust/obstacles.ts';
import { Pins } from '../trust/pins.ts';
import { provenanceFacts } from '../trust/provenance.ts';
import { readRevocations } from '../trust/revocations.ts';
import { scanMany } from '../trust/scan-many.ts';
import type { Finding, Report } from '../vet/report.ts';
import { lockApprovals } from './lock-approvals.ts';
import { readSkills, type ReadSkill } from './read-skills.ts';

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
 * Only a few skills' files are in memory at a time.
 *
 * @example (await scan(context, { paths: ['skills'] })).filter(({ verdict }) => verdict !== 'pass')
 */
export async function scan(context: Context, { paths = [], onResult }: ScanOptions = {}): Promise<ScanResult[]> {
  const policy = await loadPolicy(context, findProjectRoot(context));
  const limits = limitsOf(policy);
  const [revoked, pins] = [readRevocations(context), new Pins(context)];
  const withApprovals = lockApprovals(context);
  const judged = (report: Report) => withApprovals(judge(report, policy, { trustProject: true }));
  const results: ScanResult[] = [];
  for await (const [skill, report] of scanMany(context, readSkills(context, paths, limits), ({ bundle }) => bundle)) {
    const result = report ? resultOf(skill, judged(report)) : unreadableResult(skill);
    if (policy.length > 0 || revoked.size > 0) {
      const isLoaded = paths.length === 0 || pins.isInAgentFolder(result.path);
      const provenance = isLoaded ? provenanceFacts(context, policy, pins.identify(result.path, result.name)) : {};
      const onDisk = result.digest ?? undefined;
      const isRevoked = whyRevoked(revoked, [onDisk], provenance.pluginFiles) !== undefined;
      const digest = isRevoked ? onDisk : (provenance.digest ?? onDisk);
      const own = { names: [result.name], licence: await licenceAtLoad(policy, result.path) };
      refuse(result, obstaclesTo({ ...own, ...provenance, digest }, policy, revoked));
    }
    results.push(result);
    onResult?.(result, results.length);
  }
  if (results.length === 0 && paths.length > 0)
    throw new SkillmoatError('no_skills', `no skill is in ${paths.join(', ')}`, {
      hint: 'a skill is a folder with a SKILL.md',
    });
  return results;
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

const folderNameOf = (path: string) => basename(path.replace(/!\/$/, ''));

function resultOf({ path, bundle }: ReadSkill, { digest, verdict, capabilities, findings }: Report): ScanResult {
  const name = manifestOf(bundle!).name ?? folderNameOf(path);
  // A copy, because a slice of a string keeps the whole file that it came from in memory.
  return structuredClone({ path, name, digest, verdict, capabilities, findings });
}

function unreadableResult({ path, problem = '' }: ReadSkill): ScanResult {
  const message = oneLine(problem, 300);
  const findings: Finding[] = [{ rule: 'unreadable-skill', level: 'incomplete', file: manifestName, line: 1, message }];
  return { path, name: folderNameOf(path), digest: null, verdict: 'incomplete', capabilities: [], findings };
}
