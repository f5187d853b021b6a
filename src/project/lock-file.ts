import { messageOf, SkillmoatError } from '../error.ts';
import { readText } from '../files/read.ts';
import { folderName } from '../skill/names.ts';
import { closest } from '../text/closest.ts';
import { conflictMarker } from '../text/conflict-marker.ts';
import { isRecord } from '../text/record.ts';
import { entryProblem, type LockEntry } from './lock-entry.ts';
import type { Scope } from './scope.ts';
import { storedEntry, unstoredEntry } from './stored-entry.ts';

export interface Lock {
  skills: Map<string, LockEntry>;
  /** The name that holds each folder, as it was read. */
  folders: ReadonlyMap<string, string>;
  /** The file's top level as it was read, so that other tools' keys are kept. */
  document: Record<string, unknown>;
  /** `undefined` if there is no file yet. */
  text: string | undefined;
}

const versions = { project: 1, global: 3 };

/** Reads a scope's lock. A broken or unknown one is an error, never an empty lock. */
export function readLock(scope: Pick<Scope, 'kind' | 'lockPath'>, text = readText(scope.lockPath)): Lock {
  const version = versions[scope.kind];
  if (text === undefined) return { skills: new Map(), folders: new Map(), document: { version }, text };
  const broken = (problem: string, hint = 'mend it or restore it from git; it was left as it is') =>
    new SkillmoatError('invalid_lock', `${scope.lockPath} ${problem}`, { hint });

  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    if (conflictMarker.test(text))
      throw broken(
        'has merge conflict markers',
        'resolve the conflict, keeping each entry whole, then run `skillmoat install`',
      );
    if (text.includes('\0')) throw broken('is not UTF-8 text', 'save it as UTF-8, not UTF-16');
    throw broken(`is not valid JSON: ${messageOf(error)}`);
  }
  if (!isRecord(document) || !isRecord(document.skills)) throw broken('has no "skills" object');
  if (document.version !== version)
    throw broken(
      `has version ${JSON.stringify(document.version)}, and only version ${version} is known`,
      Number(document.version) > version
        ? 'upgrade Skillmoat; the file was left as it is'
        : 'mend it, or move it aside and add its skills again',
    );

  const folders = new Map<string, string>();
  const skills = new Map<string, LockEntry>();
  for (const [name, stored] of Object.entries(document.skills)) {
    const entry = unstoredEntry(stored);
    const problem = entryProblem(entry);
    if (problem) throw broken(`has an entry, "${name}", that ${problem}`);
    const other = folders.get(folderName(name));
    if (other !== undefined)
      throw broken(`has two entries, "${other}" and "${name}", for one folder`, 'delete the one that is out of date');
    folders.set(folderName(name), name);
    skills.set(name, asMeant(entry as LockEntry));
  }
  return { skills, folders, document, text };
}

/** Sorted by name, with the line ends that the file had. */
export function lockText({ skills, document, text }: Lock): string {
  const sorted = [...skills].sort(([a], [b]) => (a < b ? -1 : 1));
  const isShared = document.version === versions.project;
  const stored = sorted.map(([name, entry]) => [name, isShared ? storedEntry(entry) : entry] as const);
  const json = `${JSON.stringify({ ...document, skills: Object.fromEntries(stored) }, null, 2)}\n`;
  return text?.includes('\r\n') ? json.replaceAll('\n', '\r\n') : json;
}

/** The lock's key for a name as a user types it: exactly, or spelt like its folder. */
export function lockedName(lock: Lock, word: string): string | undefined {
  return lock.folders.get(folderName(word));
}

export function notInstalled(scope: Scope, lock: Lock, word: string): SkillmoatError {
  const near = closest(word, [...lock.skills.keys()]);
  const hint = near
    ? `did you mean ${near}?`
    : `see \`skillmoat list\`, or \`skillmoat list -g\` for the user's skills`;
  return new SkillmoatError(
    'not_installed',
    `"${word}" is not installed ${scope.kind === 'global' ? 'for the user' : 'in this project'}`,
    { hint },
  );
}

/** When the `skills` CLI restores a download, it locks it as a site, with a path in its own temporary folder. */
function asMeant(entry: LockEntry): LockEntry {
  const isDownload = entry.sourceType === 'well-known' && /^https?:\/\//.test(entry.source);
  return isDownload ? { ...entry, sourceType: 'download', skillPath: undefined } : entry;
}
