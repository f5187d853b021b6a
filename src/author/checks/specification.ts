import { describeProblem } from '../../agents/manifest-problems.ts';
import type { Manifest } from '../../skill/manifest/manifest.ts';
import type { ManifestProblem } from '../../skill/manifest/problem.ts';
import { closest } from '../../text/closest.ts';
import { oneLine } from '../../text/printable.ts';
import { isRecord, isTextList } from '../../text/record.ts';
import { count } from '../../text/wording.ts';
import { error, lengthOf, warning, type Remark } from './remark.ts';

const specifiedKeys = ['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'];

/** Keys that Claude Code, other agents or `skillmoat run` act on. */
const agentKeys = [
  'agent',
  'argument-hint',
  'arguments',
  'background',
  'context',
  'disable-model-invocation',
  'disallowed-tools',
  'effort',
  'estimated-cost-usd',
  'hooks',
  'input-schema',
  'model',
  'output-schema',
  'paths',
  'shell',
  'user-invocable',
  'version',
  'when_to_use',
];

/** Holds the frontmatter to the Agent Skills specification. `strict` also refuses what only some agents understand. */
export function checkSpecification(manifest: Manifest, folderName: string, strict: boolean): Remark[] {
  const remarks = manifest.problems.map((problem) => remarkOn(problem, strict));
  if (!manifest.present) return remarks;
  const { fields, entries, name } = manifest;
  const lineOf = (key: string) => entries.get(key)?.line ?? 1;

  if (name !== undefined) {
    remarks.push(...nameFaults(name).map((fault) => error('name-format', lineOf('name'), `\`name\` ${fault}`)));
    if (name.normalize('NFKC') !== folderName.normalize('NFKC')) {
      const message = `\`name\` is "${oneLine(name, 80)}" but the folder is "${oneLine(folderName)}"; they must match`;
      remarks.push(error('name-folder', lineOf('name'), message));
    }
  }
  for (const [key, most] of [
    ['description', 1024],
    ['compatibility', 500],
    ['license', Infinity],
  ] as const) {
    const value = fields[key];
    if (typeof value === 'object' && value !== null)
      remarks.push(error(`${key}-type`, lineOf(key), `\`${key}\` must be text: put the value in quotes`));
    else if (typeof value === 'string' && lengthOf(value) > most) {
      const message = `\`${key}\` has ${count(lengthOf(value), 'character')}, over the limit of ${most}`;
      remarks.push(error(`${key}-length`, lineOf(key), message));
    }
  }
  if (fields.compatibility === null || fields.compatibility === '')
    remarks.push(error('compatibility-length', lineOf('compatibility'), '`compatibility` is empty: fill or remove it'));

  const tools = fields['allowed-tools'] ?? '';
  if (typeof tools !== 'string' && (strict || !isTextList(tools)))
    remarks.push(
      error('allowed-tools-type', lineOf('allowed-tools'), '`allowed-tools` must be text, parted by spaces'),
    );

  const strangers = Object.keys(fields).filter(
    (key) => !specifiedKeys.includes(key) && (strict || !agentKeys.includes(key)),
  );
  return [...remarks, ...checkMetadata(manifest), ...strangers.map((key) => strangeKey(key, lineOf(key)))];
}

/** How a name breaks the specification, each as the end of a sentence. Letters of any script are fine. */
export function nameFaults(written: string): string[] {
  const name = written.normalize('NFKC');
  return [
    name === '' && 'is empty',
    lengthOf(name) > 64 && `has ${lengthOf(name)} characters, over the limit of 64`,
    name !== name.toLowerCase() && 'must be lowercase',
    /[^\p{L}\p{N}-]/u.test(name) && 'may hold only letters, digits and hyphens',
    /^-|-$/.test(name) && 'must not start or end with a hyphen',
    name.includes('--') && 'must not hold consecutive hyphens',
  ].filter((fault) => fault !== false);
}

function remarkOn(problem: ManifestProblem, strict: boolean): Remark {
  const { code, line } = problem;
  if (code === 'missing-name') return error(code, line, '`name` is missing');
  const invisible = code === 'byte-order-mark' || code === 'text-before-frontmatter';
  const harmless = invisible ? !strict : ['fence-spacing', 'cut-by-comment', 'invalid-field'].includes(code);
  return (harmless ? warning : error)(code, line, describeProblem(problem));
}

function checkMetadata({ fields: { metadata }, entries }: Manifest): Remark[] {
  if (metadata === undefined || metadata === null) return [];
  const { line = 1, source = '' } = entries.get('metadata') ?? {};
  if (!isRecord(metadata)) return [error('metadata-type', line, '`metadata` must map keys to text')];
  const lines = new Map(source.split('\n').map((text, index) => [text.split(':')[0]!.trim(), line + index]));
  return Object.entries(metadata).flatMap(([key, value]) => {
    if (typeof value === 'string' || (key === 'internal' && typeof value === 'boolean')) return [];
    const [at, label] = [lines.get(key) ?? line, `\`metadata.${oneLine(key, 80)}\``];
    return typeof value === 'object' && value !== null
      ? error('metadata-type', at, `${label} must be text, not a list or mapping`)
      : warning('metadata-type', at, `YAML does not read ${label} as text: put the value in quotes`);
  });
}

function strangeKey(key: string, line: number): Remark {
  if (agentKeys.includes(key))
    return error('agent-key', line, `\`${key}\` is an agent's own key, outside the specification`);
  const near = key.length > 4 && closest(key, [...specifiedKeys, ...agentKeys]);
  const advice = near ? `did you mean \`${near}\`?` : 'move it under `metadata`';
  return error('unknown-key', line, `\`${oneLine(key, 80)}\` is not a key of the specification; ${advice}`);
}
