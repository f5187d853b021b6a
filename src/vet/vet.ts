import { verdictOf } from '../grant/level.ts';
import { manifestBytes, type Bundle } from '../skill/bundle.ts';
import { parseManifest } from '../skill/manifest/manifest.ts';
import { Evidence } from './evidence.ts';
import { checkOddities } from './oddities.ts';
import { checkFrontmatter } from './powers/frontmatter.ts';
import type { FileRecord, Report } from './report.ts';

/**
 * Scans one skill. It reads nothing but the bundle, runs nothing, and gives the same report every time.
 *
 * @example (await vet(await readFolderBundle('skills/pdf'))).verdict // 'pass'
 */
export async function vet(bundle: Bundle): Promise<Report> {
  const evidence = new Evidence();
  const manifest = parseManifest(manifestBytes(bundle));
  checkOddities(evidence, bundle.oddities);
  checkFrontmatter(evidence, manifest);
  const files = bundle.files.map(({ path, bytes, sha256, executable }): FileRecord => {
    if (executable || /\.(py|sh|[cm]?[jt]s|ps1)$/.test(path)) evidence.can('script', path, { file: path, line: 1 });
    return { path, size: bytes.length, sha256, executable, type: 'file', read: 'unread', reason: 'only inventoried' };
  });
  const findings = evidence.findings();
  return {
    digest: bundle.digest,
    verdict: verdictOf(findings),
    capabilities: evidence.capabilities(),
    findings,
    files,
    ...(manifest.allowedTools && { allowedTools: manifest.allowedTools }),
    undeclaredTools: [],
  };
}
