import { existsSync, readFileSync, statSync, type Dirent } from 'node:fs';
import { join, sep } from 'node:path';
import { unless } from '../error.ts';
import { readFolder, realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { foldersUpToGitRoot } from '../settings/project-root.ts';
import { defaultLimits } from '../skill/limits.ts';
import { isManifestName, manifestName, parseManifest, type Manifest } from '../skill/manifest/manifest.ts';
import { byteOrder } from '../text/order.ts';
import type { FoundFolder, Root } from './loader.ts';

const unreadable = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'EPERM', 'ENAMETOOLONG'];

/** A folder's entries in byte order; none if it cannot be read, as for an agent. */
export function entriesOf(folder: string): Dirent[] {
  return (unless(unreadable, () => readFolder(folder)) ?? []).sort((a, b) => byteOrder(a.name, b.name));
}

/** Describes what a path leads to. */
export function targetOf(path: string) {
  return unless(unreadable, () => statSync(path, { throwIfNoEntry: false }));
}

export const mayBeFolder = (entry: Dirent) => entry.isDirectory() || entry.isSymbolicLink();

/** The skills of an agent that looks one folder deep, and the folders that only seem to be skills to it. */
export function childCandidates(root: Root, entries = entriesOf(root.path)): FoundFolder[] {
  if (root.single) return [{ root, path: root.path }];
  const realRoot = realPath(root.path);
  return entries.filter(mayBeFolder).flatMap((entry): FoundFolder[] => {
    const path = root.path + sep + entry.name;
    if (hasManifest(path))
      return [{ root, path, realPath: entry.isDirectory() ? realRoot + sep + entry.name : undefined }];
    const inside = entriesOf(path);
    const unseen = whyUnseen(path, inside);
    if (unseen) return [{ root, path, unseen }];
    return inside
      .map(({ name }) => path + sep + name)
      .filter((nested) => !entry.name.startsWith('.') && hasManifest(nested))
      .map((nested) => ({ root, path: nested, unseen: whyUnread.tooDeep }));
  });
}

interface Nesting {
  deepest: number;
  seesHidden?: boolean;
  skipsLinkedManifest?: boolean;
  stopsAtSkills?: boolean;
}

/** The skills of an agent that looks into groups and, unless it `stopsAtSkills`, into skills for further skills. */
export function nestedCandidates(
  root: Root,
  { deepest, seesHidden, skipsLinkedManifest, stopsAtSkills }: Nesting,
): FoundFolder[] {
  const found: FoundFolder[] = [];
  const visited = new Set<string>();
  const visit = (path: string, real: string, depth: number) => {
    if (visited.has(real)) return;
    visited.add(real);
    const entries = entriesOf(path);
    const manifest = entries.find(({ name }) => name === manifestName);
    const unseen = skipsLinkedManifest && manifest?.isSymbolicLink() ? whyUnread.manifestLink : undefined;
    if (manifest) found.push({ root, path, realPath: real, unseen });
    else if (depth === 1) {
      const mistake = whyUnseen(path, entries);
      if (mistake) found.push({ root, path, unseen: mistake });
    }
    if (depth === deepest || (stopsAtSkills && manifest && depth > 0)) return;
    for (const entry of entries.filter(mayBeFolder)) {
      const child = join(path, entry.name);
      if (seesHidden || !entry.name.startsWith('.'))
        visit(child, entry.isDirectory() ? join(real, entry.name) : realPath(child), depth + 1);
      else if (depth === 0 && targetOf(join(child, manifestName)))
        found.push({ root, path: child, unseen: whyUnread.dotFolder });
    }
  };
  visit(root.path, realPath(root.path), 0);
  return found;
}

export function hasManifest(folder: string): boolean {
  return existsSync(folder + sep + manifestName);
}

/** For a folder without a SKILL.md: the mistake, if it was meant to have one. */
function whyUnseen(folder: string, entries: Dirent[]): string | undefined {
  if (entries.length === 0 && !targetOf(folder)) return whyUnread.brokenLink;
  const spelled = entries.find(({ name }) => isManifestName(name))?.name;
  if (spelled === manifestName) return whyUnread.brokenManifestLink;
  return spelled && `its manifest is named ${spelled}, not ${manifestName}`;
}

/** The reasons that lie in where a skill stands, and so have a mend of their own. */
export const whyUnread = {
  brokenLink: 'it is a broken link',
  brokenManifestLink: `its ${manifestName} is a broken link`,
  manifestLink: `its ${manifestName} is a link`,
  folderLink: 'its folder is a link',
  tooDeep: 'it is one folder too deep',
  dotFolder: 'its folder starts with a dot',
};

export function readManifest(folder: string): Manifest | undefined {
  const text = readManifestText(folder);
  return text === undefined ? undefined : parseManifest(text);
}

/** A pipe, a device or a giant file in a SKILL.md's place is never read. */
export function readManifestText(folder: string): string | undefined {
  const path = folder + sep + manifestName;
  const stats = targetOf(path);
  if (!stats?.isFile() || stats.size > defaultLimits.fileBytes) return undefined;
  return unless(unreadable, () => readFileSync(path, 'utf8'));
}

/** These folders at each level up to the repository's root, nearest first. Those in the home folder are the user's. */
export function projectRoots(context: Context, names: string[], folders = foldersUpToGitRoot(context)): Root[] {
  const home = realPath(context.home);
  return folders
    .filter((folder) => folder !== home)
    .flatMap((folder) => names.map((name): Root => ({ path: join(folder, name), origin: 'project' })));
}
