import { join, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { keyOf } from '../files/hash.ts';
import { isInside, realPath } from '../files/read.ts';
import type { Level } from '../grant/level.ts';
import { packageVersion } from '../package.ts';
import { sortedUnique } from '../text/order.ts';
import type { Finding } from '../vet/report.ts';
import { rules } from '../vet/rules.ts';
import type { ScanResult } from './scan.ts';

const sarifLevels: Record<Level, string> = { notice: 'note', consent: 'warning', incomplete: 'error', block: 'error' };

/** Scan results as a SARIF 2.1.0 log. Paths below `root`, such as a repository's, are relative to it. */
export function toSarif(given: readonly ScanResult[], givenRoot: string): object {
  // Code hosts show nothing for a path that goes through a link, such as an agent's to the shared copy.
  const root = realPath(givenRoot);
  const results = [...new Map(given.map((skill) => [realPathOf(skill), skill]))].map(([path, skill]) => ({
    ...skill,
    path,
  }));
  const seen = new Map<string, number>();
  const fingerprint = (text: string) => `${keyOf(text)}:${seen.set(text, (seen.get(text) ?? 0) + 1).get(text)}`;
  const ids = sortedUnique(results.flatMap(({ findings }) => findings.map(({ rule }) => rule)));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Skillmoat', version: packageVersion(), rules: ids.map(describeRule) } },
        originalUriBaseIds: { ROOT: { uri: pathToFileURL(join(root, '/')).href } },
        results: results.flatMap((skill) =>
          skill.findings.map((finding) => ({
            ruleIndex: ids.indexOf(finding.rule),
            ...resultOf(skill, finding, root, fingerprint),
          })),
        ),
      },
    ],
  };
}

function realPathOf({ path }: ScanResult): string {
  return path.replace(/^.*?(?=!\/|$)/s, (outer) => realPath(outer));
}

function describeRule(id: string): object {
  const { level, title, why, advice } = rules[id]!;
  return {
    id,
    shortDescription: { text: title },
    fullDescription: { text: why },
    help: { text: `${why} ${advice}` },
    defaultConfiguration: { level: sarifLevels[level] },
  };
}

function resultOf(
  skill: ScanResult,
  { rule, level, file, line, message, waived }: Finding,
  root: string,
  fingerprint: (text: string) => string,
): object {
  // A viewer can open only the outermost file, so the place inside an archive goes in the message.
  const [path = '', ...inner] = `${skill.path}${skill.path.endsWith('!/') ? '' : '/'}${file}`.split('!/');
  const isNested = inner.length > 0;
  const artifactLocation = isInside(root, path)
    ? { uri: relative(root, path).split(sep).map(encodeURIComponent).join('/'), uriBaseId: 'ROOT' }
    : { uri: pathToFileURL(path).href };
  return {
    ruleId: rule,
    level: sarifLevels[level],
    // SARIF reads `[text](target)` in a message as a link.
    message: { text: `${skill.name}: ${file}${isNested ? `:${line}` : ''} ${message}`.replace(/[[\]\\]/g, '\\$&') },
    locations: [{ physicalLocation: { artifactLocation, region: { startLine: isNested ? 1 : line } } }],
    partialFingerprints: { 'skillmoat/v1': fingerprint([artifactLocation.uri, file, rule, message].join('\0')) },
    ...(waived && { suppressions: [{ kind: 'external', justification: waived.reason }] }),
    properties: { skill: skill.name, digest: skill.digest, level },
  };
}
