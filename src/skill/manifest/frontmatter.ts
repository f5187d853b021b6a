import { isRecord } from '../../text/record.ts';
import { isPlainKey, plainValue } from './plain-yaml.ts';
import type { ManifestProblem } from './problem.ts';
import { splitFrontmatter } from './split.ts';
import { parseYaml } from './yaml.ts';

const topLevelKey = /^(["']?)([\p{L}\p{N}_$][\p{L}\p{N}_$./?-]*)\1[ \t]*:(?!\/\/)/u;
const continuation = /^(\s|[-\]}]|$)/;
const unquotedLine = /^[ \t]+[^"'\s][^\n]*\n*$/;
const contentLine = /^\s*[^\s#]/;

/** A top-level key as it is written. */
export interface FrontmatterEntry {
  key: string;
  line: number;
  /** Everything after the colon, continuation lines included. */
  source: string;
}

export interface Frontmatter {
  present: boolean;
  /** Every key, known or not. */
  fields: Record<string, unknown>;
  entries: Map<string, FrontmatterEntry>;
  body: string;
  bodyLine: number;
  problems: ManifestProblem[];
}

/**
 * Reads the frontmatter of a SKILL.md or persona. It never throws: where the YAML is invalid, each key is read on its
 * own, a value that YAML refuses is taken as text, and `problems` says so.
 */
export function parseFrontmatter(text: string): Frontmatter {
  const { frontmatter, frontmatterLine, body, bodyLine, problems } = splitFrontmatter(text);
  const { written, strays } = splitEntries(frontmatter ?? '', frontmatterLine);
  const entries = new Map<string, FrontmatterEntry>();
  for (const entry of written) {
    if (entries.has(entry.key)) {
      problems.push({
        code: 'duplicate-key',
        line: entry.line,
        message: `\`${entry.key}\` is given twice, and the last one counts`,
      });
    }
    entries.set(entry.key, entry);
  }
  const result = (fields: Record<string, unknown>) => ({
    present: frontmatter !== undefined,
    fields,
    entries,
    body,
    bodyLine,
    problems,
  });

  const plain = written.map(({ key, source }) => [key, plainValue(source)] as const);
  if (strays.length === 0 && plain.every(([key, value]) => value !== undefined && isPlainKey(key))) {
    return result(Object.fromEntries(plain));
  }
  const whole = parseYaml(frontmatter ?? '');
  if (whole.error === undefined && isRecord(whole.value ?? {}))
    return result((whole.value ?? {}) as Record<string, unknown>);

  const before = problems.length;
  const fields = Object.fromEntries(written.map((entry) => [entry.key, recover(entry, problems)]));
  if (strays.length > 0 || problems.length === before) {
    const line = strays[0] ?? frontmatterLine + (whole.error === undefined ? 0 : whole.line - 1);
    problems.push(
      invalidYaml(line, strays.length > 0 ? 'this line is not `key: value`' : (whole.error ?? 'it is not a mapping')),
    );
  }
  return result(fields);
}

/** An entry's value as one line of text, exactly as typed. */
export function asTyped({ source }: FrontmatterEntry): string {
  return source
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
}

function splitEntries(frontmatter: string, firstLine: number): { written: FrontmatterEntry[]; strays: number[] } {
  const written: FrontmatterEntry[] = [];
  const strays: number[] = [];
  frontmatter.split('\n').forEach((text, index) => {
    const key = topLevelKey.exec(text);
    const open = written.at(-1);
    if (key) written.push({ key: key[2]!, line: firstLine + index, source: text.slice(key[0].length) });
    else if (text.startsWith('#') || (!open && !text.trim())) return;
    else if (open && continuation.test(text)) open.source += `\n${text}`;
    else strays.push(firstLine + index);
  });
  return { written, strays };
}

function recover(entry: FrontmatterEntry, problems: ManifestProblem[]): unknown {
  const parsed = parseYaml(`value:${entry.source}`);
  if (parsed.error === undefined && isRecord(parsed.value)) return parsed.value.value;

  const { key, line, source } = entry;
  if (/^[ \t]*\n/.test(source)) {
    problems.push(
      invalidYaml(line + (parsed.error === undefined ? 0 : parsed.line - 1), parsed.error ?? `\`${key}\` has no value`),
    );
    return recoverBlock(entry);
  }
  const text = asTyped(entry);
  const message = `\`${key}\` is not valid YAML, so it is read as text: put the value in quotes`;
  // Both agents repair a one-line value that only lacks its quotes.
  const repaired = unquotedLine.test(source);
  problems.push(repaired ? { code: 'unquoted-text', line, message } : { ...invalidYaml(line, ''), message });
  return text;
}

/** Reads a refused block as a list or mapping of texts. */
function recoverBlock(entry: FrontmatterEntry): unknown {
  const lines = entry.source.split('\n').filter((line) => contentLine.test(line));
  if (lines.every((line) => /^\s*- /.test(line))) return lines.map((line) => line.trim().slice(2).trim());
  const indent = /^\s*/.exec(lines[0] ?? '')![0].length;
  const { written, strays } = splitEntries(lines.map((line) => line.slice(indent)).join('\n'), entry.line);
  if (strays.length > 0 || written.length === 0 || indent === 0) return asTyped(entry);
  return Object.fromEntries(
    written.map((child) => {
      const parsed = parseYaml(`value:${child.source}`);
      return [child.key, parsed.error === undefined && isRecord(parsed.value) ? parsed.value.value : asTyped(child)];
    }),
  );
}

function invalidYaml(line: number, reason: string): ManifestProblem {
  return { code: 'invalid-yaml', line, message: `the frontmatter is not valid YAML: ${reason}` };
}
