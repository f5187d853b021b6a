import { posix } from 'node:path';
import { isManifestName, manifestName } from '../../skill/manifest/manifest.ts';
import { codeFile, markdownFile, repositoryDocument, type Weight } from '../../skill/references/reference.ts';
import { childPath, isWithin, parentPath } from '../../skill/tree/tree.ts';
import { entryAt, walk } from '../../skill/tree/walk.ts';
import { broughtPath } from '../../sources/adapt/bring.ts';
import { isManifestEntry } from '../../sources/discover.ts';
import type { Written } from './broken.ts';
import type { Home, LocatedReference } from './locate.ts';
import { respell } from './respell.ts';

/** Told of each reference to another skill. It gives the folder that this will be installed in, if it will be. */
export type SiblingChoice = (folder: string, weight: Weight, place: string) => Promise<string | undefined>;

/** A path that takes in more files than this means a part of the repository, not material for a skill. */
const mostInFolder = 200;

/** What one reference takes. */
export interface NeedStep extends Written {
  bring: string[];
  /** The references of what it brings are not followed: it is further reading. */
  isLeaf?: boolean;
  /** How the reference must be written; `undefined` if no way will do. */
  becomes: string | undefined;
}

/** What it takes for a reference to resolve in the copy as it does in the source, where it is written in `source`. */
export async function stepFor(
  home: Home,
  sibling: SiblingChoice,
  written: Written,
  source: string,
  located: LocatedReference,
): Promise<NeedStep[]> {
  const { reference, file } = written;
  const { path, entry, from, omitted } = located;
  const step = (target: string, bring: string[] = [], isLeaf = false): NeedStep[] => {
    const [spelled, startsAtFile] = [target.slice(0, target.length - omitted.length), from === parentPath(source)];
    const isRelative = reference.base === 'file' || reference.base === 'bare';
    const asWritten = posix.join(startsAtFile && isRelative ? parentPath(file) : '', reference.path, '.');
    const holds = !reference.written || ((isRelative || reference.base === 'skill') && asWritten === (spelled || '.'));
    const becomes = holds
      ? reference.written
      : respell(reference, file, spelled, startsAtFile && isRelative && file !== manifestName);
    return [{ ...written, bring, isLeaf, becomes }];
  };
  if (isWithin(home.folder, path)) return step(posix.relative(`/${home.folder}`, `/${path}`));
  if (isWithin(path, home.folder) && !(await home.siblings.holding(path))?.startsWith(path)) return [];

  const skill = await home.siblings.holding(path);
  const isWholeSkill =
    skill !== undefined && (skill === path || (skill === parentPath(path) && isManifestName(entry.name)));
  const weight = isWholeSkill ? reference.skillWeight : reference.weight;
  const isBrought = !isWithin(home.folder, source);
  // A brought script finds such a neighbour by a path that it builds, which cannot be pointed elsewhere.
  const isNeighbour = reference.form === 'code' && reference.base === 'bare';
  if (skill !== undefined && !isWithin(skill, home.folder) && !isNeighbour) {
    // What another document links to is one more document. Only SKILL.md and scripts build on a skill by its files.
    const counts = (file === manifestName || (reference.form === 'code' && !isBrought)) && weight === 'required';
    const beside = await sibling(
      skill,
      counts || (isWholeSkill && file === manifestName) ? weight : 'mention',
      `${file}:${reference.line}`,
    );
    if (beside !== undefined) return step(posix.join('..', beside, posix.relative(skill, path)));
  }

  if (isWholeSkill) {
    const folder = (await entryAt(home.tree, skill))!;
    const manifest = childPath(skill, (await home.tree.list([folder]))[0]!.find(isManifestEntry)!.name);
    return step(broughtPath(path), [manifest], weight !== 'required' || isWithin(skill, home.folder));
  }
  // A brought index may list all the tools of a repository, and each script would widen the grant.
  const isListed = isBrought && weight !== 'required';
  // A document runs a script by a command. With a link it cites its repository's source.
  const isCited = isBrought && reference.form === 'link';
  if ((isListed || isCited) && (entry.kind === 'folder' || codeFile.test(path))) return [];
  const isFurtherReading =
    isListed || weight === 'mention' || (skill !== undefined && (weight !== 'required' || file !== manifestName));
  const isLeaf =
    repositoryDocument.test(path) || (isFurtherReading && (markdownFile.test(path) || entry.kind === 'folder'));
  if (entry.kind === 'file') return step(broughtPath(path), [path], isLeaf);

  if (isNeighbour) return [];
  const below = await walk(home.tree, [entry], ({ name }) => name !== 'node_modules' && !name.startsWith('.'));
  const inside = below.filter(({ kind, name }) => kind === 'file' && !name.startsWith('.'));
  if (inside.length === 0) return [];
  if (inside.length > mostInFolder) return [{ ...written, bring: [], becomes: undefined }];
  return step(
    broughtPath(path),
    inside.map((each) => path + each.path.slice(entry.path.length)),
    isLeaf,
  );
}
