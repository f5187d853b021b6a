import { matchesWildcard } from '../text/wildcard.ts';
import type { ActClass } from './acts.ts';
import {
  appFolderHolders,
  holdingFolders,
  obeyed,
  openInHome,
  publicKeys,
  secrets,
  tokenNames,
} from './places/table.ts';
import { withWildcards } from './shell/word.ts';

/** What a place holds, in words that follow "reading" or "changing". */
export type Sensitivity = 'credentials' | 'private data' | keyof typeof obeyed;

export interface SensitivePlace {
  holds: Sensitivity;
  class: Exclude<ActClass, 'irreversible'>;
}

export interface PathUse {
  /** All below the path is read or changed too: see `Effects.recursive`. */
  recursive?: boolean;
  /** Only names or sizes are seen: see `Program.printsNoContent`. */
  namesOnly?: boolean;
  /** It lies in the project, which is not private for being in a hidden folder of the home. */
  inProject?: boolean;
}

const anyHome = /^(\/root|(\/var|[a-z]:|\/mnt\/[a-z]|\/[a-z])?\/(home|users)\/[^/]+)(?=\/|$)/;
const secretFile =
  /(^|\/)(\.env(?!.*(example|sample|template))(\.[\w.]+)?|[^/]*\.(pem|key|p12|pfx|jks|keystore|tfstate)|secrets?\.\w+|credentials[\w.]*)$/;
/** The folders that a desktop makes for a person's own files, and those that people keep their work in. */
const personal =
  /^~\/(Documents|Desktop|Pictures|Photos|Movies|Videos|Music|Dropbox|OneDrive|Projects|Developer|code|src|repos|work|workspace)$/i;

/**
 * What is at stake in reading or changing a path, if anything. It may be absolute, relative or start with `~`, and a
 * part that is not known may be `*` or a hole. Lying outside the project is not judged here.
 *
 * @example placeOf('write', '.github/workflows/ci.yml') // { holds: 'CI workflows', class: 'consequential' }
 */
export function placeOf(access: 'read' | 'write', path: string, use: PathUse = {}): SensitivePlace | undefined {
  if (path === '') return undefined;
  const key = `${access} ${use.recursive} ${use.namesOnly} ${use.inProject} ${path}`;
  if (recent.size >= mostRecent) recent.clear();
  if (!recent.has(key)) recent.set(key, lookUp(access, path, use));
  return recent.get(key);
}

/** Several rules ask about each path, and a skill names the same few again and again. */
const recent = new Map<string, SensitivePlace | undefined>();
const mostRecent = 256;

function lookUp(access: 'read' | 'write', path: string, use: PathUse): SensitivePlace | undefined {
  const parts = partsOf(path);
  const inHome = parts[0] === '~';
  const isIn = (list: string) => namesIn(list).some((name) => holdsPath(name, parts));
  const mayReach = (list: string) =>
    inHome || parts[0] === '' ? namesIn(list).some((name) => reaches(parts, name, !!use.recursive)) : false;
  const sensitive = (holds: Sensitivity): SensitivePlace => ({ holds, class: 'sensitive' });

  if (access === 'read' && isIn(publicKeys)) return undefined;
  const obeyedAs = (holds: keyof typeof obeyed): SensitivePlace =>
    'inProject' in obeyed[holds] && !isHidden(parts, use) ? { holds, class: 'consequential' } : sensitive(holds);
  const kinds = access === 'write' ? (Object.keys(obeyed) as (keyof typeof obeyed)[]) : [];
  const inside = kinds.find((kind) => isIn(obeyed[kind].names));
  if (inside) return obeyedAs(inside);
  if (isIn(secrets) || mayReach(secrets)) return sensitive('credentials');
  const whole = parts.at(-1) === '*' ? parts.at(-2) : use.recursive && parts.at(-1);
  const holder = whole && kinds.find((kind) => holdingFolders[kind]?.split(' ').includes(whole));
  if (holder) return obeyedAs(holder);
  if (!inHome || use.inProject) return undefined;
  const isToken = namesIn(tokenNames).some(([name]) => matchesWildcard(name!, parts.at(-1)!));
  if (parts[1] === '*' && isToken) return sensitive('private data');
  if (use.namesOnly || !isHidden(parts, use) || namesIn(appFolderHolders).some((name) => name.join() === parts.join()))
    return undefined;
  return isIn(openInHome) && !(isToken && parts.length <= shallow) ? undefined : sensitive('private data');
}

/** The same, only for a place that is listed as sensitive: not one that is merely private for where it lies. */
export function pathSensitivity(access: 'read' | 'write', path: string, use?: PathUse): Sensitivity | undefined {
  const place = placeOf(access, path, use);
  return place?.class === 'sensitive' && place.holds !== 'private data' ? place.holds : undefined;
}

/** A project's own file of secrets. Reading it is ordinary, and sending it away is not. */
export function isSecretFile(path: string): boolean {
  return path.length < 1024 && secretFile.test(path);
}

export function isPersonalFolder(path: string): boolean {
  return personal.test(path);
}

/** A tool keeps its token near the top of its folder. Further down, `token.go` is somebody's source code. */
const shallow = 4;
const mostParts = 64;

function partsOf(path: string): string[] {
  const portable = withWildcards(path)
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/^\/private(?=\/(etc|var)\b)/, '');
  const parts = portable
    .replace(anyHome, '~')
    .split('/')
    .filter((part, index) => part !== '.' && (part !== '' || index === 0));
  return parts.length > mostParts ? [...parts.slice(0, mostParts / 2), ...parts.slice(-mostParts / 2)] : parts;
}

/** Whether it lies in a hidden or application-data folder of the home. */
function isHidden([root, first = '']: string[], { inProject }: PathUse): boolean {
  return (
    root === '~' && !inProject && ((first.startsWith('.') && first !== '..') || /^(library|appdata|snap)$/.test(first))
  );
}

const parsed = new Map<string, string[][]>();

function namesIn(list: string): string[][] {
  if (!parsed.has(list))
    parsed.set(
      list,
      list.split(/\s+/).map((name) => name.split('/')),
    );
  return parsed.get(list)!;
}

function fits(pattern: string, part: string | undefined): boolean {
  return (
    pattern === part || (part !== undefined && part !== '..' && pattern.includes('*') && matchesWildcard(pattern, part))
  );
}

function holdsPath(name: string[], parts: string[]): boolean {
  const last = name[0] === '~' || name[0] === '' ? 0 : parts.length - name.length;
  for (let at = 0; at <= last; at++) {
    let fitting = 0;
    while (fitting < name.length && fits(name[fitting]!, parts[at + fitting])) fitting++;
    if (fitting === name.length) return true;
  }
  return false;
}

/** Whether a path takes in a name where that usually lies: as a folder above it, or by a wildcard, as `~/.config/*` does. */
function reaches(parts: string[], name: string[], recursive: boolean): boolean {
  const usual = name[0] === '~' || name[0] === '' ? name : name[0]!.startsWith('.') ? ['~', ...name] : undefined;
  if (!usual || (parts.length < usual.length && !recursive) || (parts[1] === '*' && !recursive)) return false;
  return parts.slice(0, usual.length).every((part, index) => matchesWildcard(part, usual[index]!));
}
