import { Budget } from '../archive/entry.ts';
import { verdictOf } from '../grant/level.ts';
import { manifestBytes, type Bundle } from '../skill/bundle.ts';
import { parseManifest } from '../skill/manifest/manifest.ts';
import { readFile } from './content/read-file.ts';
import type { Reading } from './content/reading.ts';
import { Evidence } from './evidence.ts';
import { checkOddities } from './oddities.ts';
import { checkFrontmatter } from './powers/frontmatter.ts';
import type { FileRecord, Report } from './report.ts';

const megabyte = 1024 ** 2;
/** For all that one skill's archives and documents unpack to, together. */
const unpackLimits = { files: 5000, fileBytes: 25 * megabyte, totalBytes: 50 * megabyte };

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

  const plugin = bundle.files.find(({ path }) => path.toLowerCase() === '.claude-plugin/plugin.json');
  if (plugin) {
    evidence.can('autorun', 'plugin', { file: plugin.path, line: 1 });
    evidence.find('plugin-folder', { file: plugin.path, line: 1 }, 'makes Claude Code load the folder as a plugin');
  }
  const reading: Reading = {
    evidence,
    budget: new Budget(unpackLimits),
    isPlugin: plugin !== undefined,
    read: (item) => readFile(reading, item),
  };
  const files: FileRecord[] = [];
  for (const file of bundle.files) files.push(await readFile(reading, { ...file, depth: 0 }, file.sha256));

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
