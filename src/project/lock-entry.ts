import { dirname, resolve } from 'node:path';
import { isGrant, type Grant } from '../grant/grant.ts';
import type { Verdict } from '../grant/level.ts';
import { digestPattern } from '../skill/digest.ts';
import { isRewrites } from '../skill/references/rewrite-paths.ts';
import type { Signer } from '../skill/signature/signature.ts';
import type { Adaptation } from '../sources/adapt/adaptation.ts';
import type { Origin } from '../sources/source.ts';
import { maskSecrets } from '../text/mask-secrets.ts';
import { isRecord, isTextList } from '../text/record.ts';

const commitId = /^([\da-f]{40}|[\da-f]{64})$/;
const patchFile = /^(\.agents\/)?skill-patches\/[^\\/\0]+\.patch$/;
const subagentName = /^(\w[\w.-]*)?$/;

export type Mode = 'symlink' | 'copy';

/** Where a skill is put. */
export interface Targets {
  agents: string[];
  mode: Mode;
  /** Eve's placements; `''` is the main agent. */
  subagents?: string[];
  /** For an account skill, the paths that link to it. No other lock may name a path. */
  links?: string[];
}

/** What the `skills` CLI writes. An entry with no more than this is unpinned. */
export interface LockEntry extends Origin, Partial<Pin> {
  computedHash?: string;
  skillFolderHash?: string;
  installedAt?: string;
  updatedAt?: string;
}

/** What Skillmoat adds. */
export interface Pin extends Targets, Partial<Adaptation> {
  /** Of the files that were scanned and approved: the source's, unless the entry has a `sourceDigest`. */
  digest: string;
  executables?: string[];
  /** The name in the source, where `--as` changed it. */
  originalName?: string;
  /** Of the installed copy, where that differs from `digest`: it was renamed, or the source ships litter. */
  installedDigest?: string;
  /** The SHA-256 of each shipped file that is named like litter, and so is left out of `installedDigest`. */
  shippedLitter?: Record<string, string>;
  /** Of Eve's copy, whose frontmatter is reduced. */
  eveDigest?: string;
  /** The locked skills that it needs. */
  needs?: string[];
  /** The skills that a team's directory lists for it and that did not come, which its own files may not tell. */
  missingNeeds?: string[];
  /** The needed skills that `--exclude` left out, as updates do too. */
  excludedNeeds?: string[];
  /** Nobody asked for it: it is here because another skill needs it. */
  dependency?: boolean;
  /** It was added without the skills that it needs, and updates leave them out too. */
  noDeps?: boolean;
  /** Links were left out, not copied. */
  skipLinks?: boolean;
  /** Who signed the source's files. It is a fact about them, and says nothing of trust. */
  signer?: Signer;
  grant: Grant;
  /** The verdict that was approved for `digest`, and the rules above `notice` that were found. */
  approval: { verdict: Verdict; rules?: string[] };
}

export type PinnedEntry = LockEntry & Pin;

export function isPinned(entry: LockEntry | undefined): entry is PinnedEntry {
  return entry?.digest !== undefined;
}

/** The folder on this machine that a skill was added from, if it came from one. */
export function sourceFolder({ root }: { root: string }, origin: Origin | undefined): string | undefined {
  return origin?.sourceType === 'local' ? resolve(root, origin.source, dirname(origin.skillPath ?? '')) : undefined;
}

/** An address from a lock, fit to show: the `skills` CLI writes it as typed, password and all. */
export function shownAddress<Address extends string | null | undefined>(address: Address): Address | string {
  return address?.includes('@') ? maskSecrets(address) : address;
}

/** How to name an entry's source to `add`, at the same branch or tag. */
export function typedSource({ source, sourceType, sourceUrl, sourceBaseUrl, ref, commit }: LockEntry): string {
  const address = sourceBaseUrl ?? (sourceType === 'git' || sourceType === 'gitlab' ? sourceUrl : undefined) ?? source;
  return shownAddress(address) + (ref && commit ? `#${ref}` : '');
}

const isText = (value: unknown) => typeof value === 'string';
const matches = (pattern: RegExp) => (value: unknown) => isText(value) && pattern.test(value);
const oneOf =
  (...words: unknown[]) =>
  (value: unknown) =>
    words.includes(value);
const isDigest = matches(digestPattern);
const textsWith =
  (...keys: string[]) =>
  (value: unknown) =>
    isRecord(value) && Object.values(value).every(isText) && keys.every((key) => key in value);
const isPatch = (value: unknown) =>
  isRecord(value) &&
  matches(patchFile)(value.file) &&
  isText(value.sha256) &&
  [value.from, value.to].every(isDigest) &&
  isTextList(value.executables ?? []) &&
  textsWith()(value.replaced ?? {});

/** Each field, in the order in which it is written, with what it must be. */
const fields: [key: keyof LockEntry, isValid: (value: unknown) => boolean][] = [
  ['source', isText],
  ['sourceUrl', isText],
  ['ref', isText],
  ['sourceType', isText],
  ['skillPath', isText],
  ['computedHash', isText],
  ['commit', matches(commitId)],
  ['refType', oneOf('branch', 'tag', 'commit')],
  ['marketplace', textsWith('plugin', 'source', 'sourceType')],
  ['copiedFrom', textsWith('source', 'sourceType')],
  ['wholePlugin', oneOf(true, false)],
  ['digest', isDigest],
  ['sourceDigest', isDigest],
  ['fetched', isTextList],
  ['brought', isTextList],
  ['rewritten', isRewrites],
  ['patch', isPatch],
  ['signer', (value) => isRecord(value) && [value.name, value.id].every(isText)],
  ['installedDigest', isDigest],
  ['eveDigest', isDigest],
  ['shippedLitter', (value) => isRecord(value) && Object.values(value).every(isText)],
  ['executables', isTextList],
  ['originalName', isText],
  ['needs', isTextList],
  ['missingNeeds', isTextList],
  ['excludedNeeds', isTextList],
  ['dependency', oneOf(true, false)],
  ['noDeps', oneOf(true, false)],
  ['agents', isTextList],
  ['subagents', (value) => isTextList(value) && value.every(isSubagentName)],
  ['mode', oneOf('symlink', 'copy')],
  ['grant', isGrant],
  ['approval', (value) => isRecord(value) && oneOf('pass', 'consent', 'incomplete', 'block')(value.verdict)],
];

export function isSubagentName(name: string): boolean {
  return subagentName.test(name);
}

/** What is wrong with an entry as read from a lock, if anything. A lock may come from a stranger. */
export function entryProblem(entry: unknown): string | undefined {
  if (!isRecord(entry)) return 'is not an object';
  const required =
    entry.digest === undefined
      ? ['source', 'sourceType']
      : ['source', 'sourceType', 'agents', 'mode', 'grant', 'approval'];
  const missing = required.find((key) => entry[key] === undefined);
  const invalid = fields.find(([key, isValid]) => entry[key] !== undefined && !isValid(entry[key]));
  // People review `source`, so a pinned repository is never fetched from anywhere else.
  if (
    !invalid &&
    entry.digest &&
    oneOf('git', 'gitlab')(entry.sourceType) &&
    (entry.sourceUrl ?? entry.source) !== entry.source
  )
    return 'has a "sourceUrl" that is not its "source"';
  return missing ? `has no "${missing}"` : invalid && `has an invalid "${invalid[0]}"`;
}

/** The entry with its fields in their fixed order, so that equal entries are written alike. */
export function ordered<Entry extends object>(entry: Entry): Entry {
  return { ...Object.fromEntries(fields.map(([key]) => [key, undefined])), ...entry };
}
