import { SkillCatalogError, skillEntry } from '@modelcontextprotocol/server/ext/skills';
import { parseDocument } from 'yaml';
import { manifestBytes } from '../skill/bundle.ts';
import { manifestName, parseManifest, type Manifest } from '../skill/manifest/manifest.ts';
import { isRecord } from '../text/record.ts';
import type { ServedSkill } from './served-skills.ts';

export interface Conforming {
  bytes: Uint8Array;
  /** How the author's own file bends the specification. */
  bent?: string;
  /** Set if new frontmatter does not mend that: the extension cannot list the skill. */
  unfit?: string;
}

/**
 * The SKILL.md that the extension serves. Hosts refuse a whole page for one entry that bends the specification, and
 * compare each entry with its file. So such a file is served with its frontmatter written anew, and its body as it is.
 */
export async function conformingManifest({ skill: { name }, bundle }: ServedSkill): Promise<Conforming> {
  const own = manifestBytes(bundle);
  const bent = await faultOf(name, own);
  if (!bent) return { bytes: own };
  const bytes = Buffer.from(rewritten(name, parseManifest(own)));
  const unfit = await faultOf(name, bytes);
  return unfit ? { bytes: own, bent, unfit } : { bytes, bent };
}

async function faultOf(name: string, bytes: Uint8Array): Promise<string | undefined> {
  try {
    await skillEntry(name, { [manifestName]: bytes });
    return undefined;
  } catch (error) {
    if (!(error instanceof SkillCatalogError)) throw error;
    return error.problems[0]?.message ?? error.message;
  }
}

function rewritten(name: string, manifest: Manifest): string {
  const { fields, description, body } = manifest;
  const cut = (text: string, length: number) => Array.from(text).slice(0, length).join('') || undefined;
  const conforming = {
    ...fields,
    name,
    description: cut(description ?? '', 1024),
    compatibility: cut(asText(fields.compatibility), 500),
    metadata: metadataAsText(manifest),
  };
  const lines = Object.entries(conforming)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${/^[a-z][\w-]*$/i.test(key) ? key : JSON.stringify(key)}: ${JSON.stringify(value)}\n`);
  return `---\n${lines.join('')}---\n${body}`;
}

/** A number stays as it was typed, so that version 1.10 does not become 1.1. */
function metadataAsText({ fields: { metadata }, entries }: Manifest): Record<string, string> | undefined {
  if (!isRecord(metadata)) return metadata ? { value: asText(metadata) } : undefined;
  const typed = parseDocument(`metadata:${entries.get('metadata')?.source ?? ''}`, { schema: 'failsafe' });
  const textOf = (key: string, value: unknown) =>
    asText((typeof value === 'number' && typed.getIn(['metadata', key])) || value);
  return Object.fromEntries(Object.entries(metadata).map(([key, value]) => [key, textOf(key, value)]));
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);
}
