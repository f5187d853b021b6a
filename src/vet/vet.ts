import { verdictOf } from '../grant/level.ts';
import { manifestBytes, manifestOf, type Bundle } from '../skill/bundle.ts';
import { restrictionsOf } from '../skill/restrictions.ts';
import { count } from '../text/wording.ts';
import { analyseTaken } from './analyse-taken.ts';
import { readFiles } from './content/read-files.ts';
import { Evidence, mostUnits } from './evidence.ts';
import type { Report } from './report.ts';
import { checkFrontmatter } from './rules/frontmatter.ts';
import { checkOddities } from './rules/source-entries.ts';
import { checkDeclaredTools } from './rules/undeclared-tools.ts';
import { unreadableFile } from './rules/unreadable.ts';

/**
 * Scans one skill. It reads nothing but the bundle, runs nothing, and gives the same report every time.
 *
 * @example (await vet(await readFolderBundle('skills/pdf'))).verdict // 'pass'
 */
export async function vet(bundle: Bundle): Promise<Report> {
  const evidence = new Evidence();
  const manifest = manifestOf(bundle);
  checkOddities(evidence, bundle.oddities);
  checkFrontmatter(evidence, manifest);

  const files = await readFiles(evidence, bundle);
  const commands = await analyseTaken(evidence, bundle, files);
  if (evidence.fullAt)
    evidence.find(unreadableFile, evidence.fullAt, `the skill has more than ${count(mostUnits, 'piece')} of code`);
  const { allowedTools } = manifest;
  const lacking = allowedTools
    ? checkDeclaredTools(evidence, allowedTools, commands, new TextDecoder().decode(manifestBytes(bundle)))
    : [];

  const restrictions = restrictionsOf(bundle, manifest);
  const findings = evidence.findings();
  return {
    digest: bundle.digest,
    verdict: verdictOf(findings),
    capabilities: evidence.capabilities(),
    findings,
    files,
    ...(allowedTools && { allowedTools }),
    ...(restrictions.length > 0 && { restrictions }),
    undeclaredTools: lacking,
  };
}
