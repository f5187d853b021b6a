import { posix } from 'node:path';
import type { PathReference } from '../../skill/references/reference.ts';
import { foldersAbove, isWithin, parentPath, type Tree, type TreeEntry } from '../../skill/tree/tree.ts';
import { entryAt } from '../../skill/tree/walk.ts';
import { pluginOf, type Siblings } from './siblings.ts';

/** A skill in its source. */
export interface Home {
  tree: Tree;
  siblings: Siblings;
  name: string;
  folder: string;
}

export interface LocatedReference {
  /** In the source, as the reference spells it: a link on the way is not replaced by its target. */
  path: string;
  entry: TreeEntry;
  /** The folder that the reference starts from. */
  from: string;
  /** What the reference leaves off, as an import does its extension. */
  omitted: string;
}

/** A bare path that starts like this means material for skills. Any other, such as `docs/plan.md`, means the user's project. */
const materialFolder = /^_?(references?|shared|common|templates|assets|scripts|tools)\//;
const importEndings = ['', '.js', '.ts', '.mjs', '.cjs', '/index.js', '/index.ts'];

/** What a path that is written in `file` leads to in the source. `file` is a path of the source too. */
export async function locateReference(
  home: Home,
  file: string,
  reference: PathReference,
): Promise<LocatedReference | undefined> {
  const isImport = reference.form === 'code' && reference.base === 'file' && /\.[cm]?[jt]sx?$/.test(file);
  for (const [from, rest] of await readings(home, file, reference)) {
    const spelled = posix.join(from, rest).replace(/\/$|^\.\/?$/, '');
    if (spelled.startsWith('../') || spelled.startsWith('/')) continue;
    for (const omitted of isImport ? importEndings : ['']) {
      const entry = await entryAt(home.tree, spelled + omitted);
      if (entry?.kind === 'file' || (entry?.kind === 'folder' && !isImport))
        return { path: spelled + omitted, entry, from, omitted };
    }
  }
  return undefined;
}

/** The ways to read a reference, the likeliest first: each a folder of the source, and a path from there. */
async function readings(home: Home, file: string, reference: PathReference): Promise<[string, string][]> {
  const { tree, siblings, folder } = home;
  const { base, path, form } = reference;
  const from = (...folders: string[]) => folders.map((start): [string, string] => [start, path]);
  const beside = parentPath(file);
  // This needs nothing above the skill's folder, so it also holds where that folder is the whole source.
  const [, named, inside = ''] = (base === 'installed' ? /^([^/]+)\/(.+)/ : /skills\/([^/]+)\/(.+)/).exec(path) ?? [];
  const own: [string, string][] = named === home.name || named === posix.basename(folder) ? [[folder, inside]] : [];

  switch (base) {
    case 'file':
      return from(beside, folder);
    case 'skill':
      return from(folder);
    case 'plugin': {
      const plugin = await pluginOf(tree, folder);
      return [...(plugin === undefined ? from(...foldersAbove(folder)) : from(plugin)), ...from(folder), ...own];
    }
    case 'installed': {
      if (form === 'code' || named === undefined) return [];
      if (own.length > 0) return own;
      const sibling = await siblings.named({ name: named, form: 'called', weight: 'mention' }, folder);
      return sibling === undefined ? [] : [[sibling, inside]];
    }
    case 'bare': {
      const isOwnFile = isWithin(folder, file);
      if (form === 'code') return isOwnFile ? [] : from(beside, parentPath(beside));
      if (!path.includes('/') && form !== 'link') return [];
      return [...from(beside, folder), ...(await layoutReadings(home, reference)), ...own];
    }
  }
}

/** A path that starts at the root of the repository or plugin, or at the folder of all its skills. */
async function layoutReadings({ tree, siblings, folder }: Home, { path }: PathReference): Promise<[string, string][]> {
  // A skill in an agent's folder was written to work on its repository, whose files the user has or does not want.
  const isMaterial = materialFolder.test(path) && /\.\w+$/.test(path) && !/(^|\/)\.[a-z]/.test(folder);
  const found: [string, string][] = [];
  for (const above of foldersAbove(folder)) {
    const spelled = posix.join(above, path).replace(/\/$/, '');
    if (!(await entryAt(tree, spelled))) continue;
    const skill = await siblings.holding(spelled);
    const entersSkill = skill !== undefined && skill.length > above.length && skill !== spelled;
    if (isMaterial || entersSkill) found.push([above, path]);
  }
  return found;
}
