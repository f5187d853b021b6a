import { isRecord } from '../../text/record.ts';
import { asTyped, parseFrontmatter, type Frontmatter } from './frontmatter.ts';
import { parseSchema, type SchemaField } from './schema.ts';
import { parseToolList } from './tools.ts';

const dollars = /^\$?\d*\.?\d+$/;
const plainScalar = /^\s*[^\s"'|>]/;

export const manifestName = 'SKILL.md';

/** A SKILL.md, read leniently. `fields` keeps every key; the rest are the ones that Skillmoat acts on. */
export interface Manifest extends Frontmatter {
  name: string | undefined;
  description: string | undefined;
  whenToUse: string | undefined;
  argumentHint: string | undefined;
  /** `undefined` when the skill declares nothing; an empty list means read-only. */
  allowedTools: string[] | undefined;
  disallowedTools: string[];
  disableModelInvocation: boolean;
  userInvocable: boolean;
  /** `metadata.internal`: hidden from discovery unless asked for by name. */
  internal: boolean;
  inputSchema: SchemaField[] | undefined;
  outputSchema: SchemaField[] | undefined;
  estimatedCostUsd: number | undefined;
}

export function isManifestName(fileName: string): boolean {
  return fileName.length === manifestName.length && fileName.toLowerCase() === 'skill.md';
}

/** Decodes a SKILL.md, keeping its byte-order mark so that it can be reported. */
export function decodeManifest(bytes: Uint8Array): string {
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
}

/**
 * Reads a SKILL.md. It never throws; whatever is odd is in `problems`.
 *
 * @example parseManifest('---\nname: pdf\ndescription: Reads PDFs\n---\n').name // 'pdf'
 */
export function parseManifest(content: string | Uint8Array): Manifest {
  const frontmatter = parseFrontmatter(typeof content === 'string' ? content : decodeManifest(content));
  const { fields, entries, problems, present } = frontmatter;
  const lineOf = (key: string) => entries.get(key)?.line ?? 1;

  const name = textField(frontmatter, 'name')?.replace(/\s+/g, ' ');
  const description = textField(frontmatter, 'description');
  if (present && !name)
    problems.push({
      code: 'missing-name',
      line: lineOf('name'),
      message: '`name` is missing, so the folder names the skill',
    });
  if (present && !description) {
    problems.push({ code: 'missing-description', line: lineOf('description'), message: '`description` is missing' });
  }

  const cost = textField(frontmatter, 'estimated-cost-usd');
  const estimatedCostUsd = cost && dollars.test(cost) ? Number(cost.replace('$', '')) : undefined;
  if (cost && estimatedCostUsd === undefined) {
    problems.push({
      code: 'invalid-field',
      line: lineOf('estimated-cost-usd'),
      message: '`estimated-cost-usd` is not a number such as 0.20',
    });
  }

  const tools = fields['allowed-tools'];
  return {
    ...frontmatter,
    name,
    description,
    whenToUse: textField(frontmatter, 'when_to_use'),
    argumentHint: textField(frontmatter, 'argument-hint'),
    allowedTools: tools === undefined || tools === null ? undefined : parseToolList(tools),
    disallowedTools: parseToolList(fields['disallowed-tools']),
    disableModelInvocation: switchField(fields['disable-model-invocation']) ?? false,
    userInvocable: switchField(fields['user-invocable']) ?? true,
    internal: isRecord(fields.metadata) && fields.metadata.internal === true,
    inputSchema: parseSchema(fields['input-schema']),
    outputSchema: parseSchema(fields['output-schema']),
    estimatedCostUsd,
  };
}

/** A field that is text whatever YAML makes of it: `[file]` is no list here, and `1.10` no number. */
function textField({ fields, entries, problems }: Frontmatter, key: string): string | undefined {
  const value = fields[key];
  const entry = entries.get(key);
  if (value === undefined || value === null) return undefined;
  if (typeof value !== 'string') return entry && asTyped(entry).replace(/ #.*/, '');
  if (entry && plainScalar.test(entry.source) && /[ \t]#/.test(entry.source) && !value.includes(' #')) {
    problems.push({
      code: 'cut-by-comment',
      line: entry.line,
      message: `YAML cuts \`${key}\` at " #": put the value in quotes to keep the rest`,
    });
  }
  return value.trim() || undefined;
}

function switchField(value: unknown): boolean | undefined {
  const text = typeof value === 'string' || typeof value === 'boolean' ? String(value) : '';
  return /^(true|yes|on)$/i.test(text) ? true : /^(false|no|off)$/i.test(text) ? false : undefined;
}
