import { SkillmoatError } from '../error.ts';
import { sha256 } from '../files/hash.ts';
import { byteOrder } from '../text/order.ts';
import { oneLine } from '../text/printable.ts';
import { isRecord, isTextList } from '../text/record.ts';
import { digestPattern } from './digest.ts';
import { isSlug } from './names.ts';

const unplainPath = /(^|\/)\.{0,2}(\/|$)|\\/;

/** Names version 0.2.0 of the format. It is matched, never fetched. */
export const wellKnownSchema = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';

/** The folder that holds `index.json`, below a site or one of its paths. */
export const wellKnownFolder = '.well-known/agent-skills';
export const legacyWellKnownFolder = '.well-known/skills';

export interface WellKnownEntry {
  name: string;
  type: 'skill-md' | 'archive';
  description: string;
  /** Resolved against the address of the index. */
  url: string;
  /** Of the bytes at `url`; see `artifactDigest`. */
  digest: string;
}

/** Version 0.1.0 has no digests, and serves each file at `NAME/FILE` beside the index. */
export interface LegacyEntry {
  name: string;
  description: string;
  files: string[];
}

export interface WellKnownIndex {
  $schema: typeof wellKnownSchema;
  skills: WellKnownEntry[];
}

export function artifactDigest(bytes: Uint8Array): string {
  return `sha256:${sha256(bytes)}`;
}

/** An index in name order. Descriptions are cut to 1,024 UTF-16 units, past which some clients drop the entry. */
export function createWellKnownIndex(entries: readonly WellKnownEntry[]): WellKnownIndex {
  const skills = entries
    .map((entry) => ({ ...entry, description: oneLine(entry.description, 1024) }))
    .sort((a, b) => byteOrder(a.name, b.name));
  return { $schema: wellKnownSchema, skills };
}

export interface ParsedIndex {
  entries: (WellKnownEntry | LegacyEntry)[];
  /** One sentence for each entry that cannot be used. */
  skipped: string[];
}

/** Reads an index of either version. It is `undefined` if the value is no index, and throws on an unknown version. */
export function parseWellKnownIndex(value: unknown, label: string): ParsedIndex | undefined {
  if (!isRecord(value) || !Array.isArray(value.skills)) return undefined;
  if (value.$schema !== undefined && value.$schema !== wellKnownSchema) {
    const version = oneLine(JSON.stringify(value.$schema), 200);
    throw new SkillmoatError('unknown_version', `${label} has an unknown $schema, ${version}`, {
      hint: 'a newer Skillmoat may read it',
    });
  }
  const index: ParsedIndex = { entries: [], skipped: [] };
  const names = new Set<unknown>();
  value.skills.forEach((item: unknown, position) => {
    const entry = isRecord(item) ? item : {};
    const fault = names.has(entry.name) ? 'its name is taken' : faultOf(entry, value.$schema === undefined);
    if (fault) {
      const name = typeof entry.name === 'string' ? `"${oneLine(entry.name, 80)}"` : position + 1;
      index.skipped.push(`entry ${name} of ${label} is left out: ${fault}`);
      return;
    }
    const { name, type, url, digest, files } = entry;
    const description = typeof entry.description === 'string' ? entry.description : '';
    const parts = value.$schema === undefined ? { files } : { type, url, digest };
    names.add(name);
    index.entries.push({ name, description, ...parts } as WellKnownEntry | LegacyEntry);
  });
  return index;
}

function faultOf({ name, type, url, digest, files }: Record<string, unknown>, legacy: boolean): string | undefined {
  if (typeof name !== 'string' || !isSlug(name)) return 'its name is not lower-case letters, digits and hyphens';
  if (legacy) {
    if (!isTextList(files) || !files.some((file) => file.toLowerCase() === 'skill.md'))
      return 'its `files` do not include SKILL.md';
    return files.some((file) => unplainPath.test(file)) ? 'one of its `files` is not a plain path' : undefined;
  }
  if (type !== 'skill-md' && type !== 'archive') return 'its `type` is neither skill-md nor archive';
  if (typeof url !== 'string' || !url) return 'it has no `url`';
  return typeof digest === 'string' && digestPattern.test(digest) ? undefined : 'it has no SHA-256 `digest`';
}
