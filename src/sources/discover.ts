import { SkillmoatError } from '../error.ts';
import { defaultLimits, limitMeter } from '../skill/limits.ts';
import { isManifestName, manifestName, parseManifest } from '../skill/manifest/manifest.ts';
import { folderName } from '../skill/names.ts';
import { parentPath, type Tree, type TreeEntry } from '../skill/tree/tree.ts';
import { followLink, entryAt, walk } from '../skill/tree/walk.ts';
import { byteOrder } from '../text/order.ts';
import { oneLine } from '../text/printable.ts';
import { conventionFiles, readConventions, unconventional } from './conventions.ts';
import type { Offer } from './source.ts';

export interface DiscoverOptions {
  subpath?: string;
  /** Names a skill at the root that has no `name`. */
  rootName: string;
  names?: readonly string[];
  warn?: (message: string) => void;
}

const mostSkills = 20_000;

/** Finds every skill at any depth, outside `node_modules`. Those outside the usual places are marked `deep`. */
export async function discover(
  tree: Tree,
  { subpath = '', rootName, names = [], warn = () => {} }: DiscoverOptions,
): Promise<Offer[]> {
  const root = await entryAt(tree, subpath);
  if (root?.kind !== 'folder') throw new SkillmoatError('path_not_found', `the source has no folder ${subpath}`);
  const entries = await walk(tree, [root], ({ name }) => name !== 'node_modules');
  const relative = (path: string) => (root.path ? path.slice(root.path.length + 1) : path);

  const manifests = new Map<string, TreeEntry>();
  for (const entry of entries) {
    const folder = parentPath(entry.path);
    if (isManifestEntry(entry) && (entry.name === manifestName || !manifests.has(folder))) manifests.set(folder, entry);
    if (
      entry.kind === 'link' &&
      !tree.sharesLinks &&
      /(^|\/)skills$/.test(folder || rootName) &&
      !(await entryAt(tree, entry.path))
    ) {
      warn(`${entry.path} is a link that leaves the source and was not searched; add the folder that it leads to`);
    }
  }
  const folders = new Set(manifests.keys());
  for (const { path, name, kind } of entries)
    if (kind === 'submodule' && !standsForSkill(path) && !isBelow(folders, path) && !names.includes(name))
      warn(`${path} is a submodule and was not searched; pass --skill ${name} for the skills in it`);
  if (manifests.size > mostSkills)
    throw new SkillmoatError('too_large', 'the source has more than 20,000 skills', {
      kind: 'refused',
      hint: 'name a folder in it',
    });

  // One fetch then brings the manifests, and the files of the skills that will most likely be chosen.
  const likely = new Set(
    [...manifests.keys()].filter(
      (folder) => names.includes('*') || names.some((name) => isNamedLike(folder || rootName, name)),
    ),
  );
  const files = entries.filter(({ kind }) => kind === 'file' || kind === 'link');
  const isReadFirst = (entry: TreeEntry) =>
    conventionFiles.includes(relative(entry.path)) || entry.path === '.gitmodules' || isManifestEntry(entry);
  await tree.prefetch?.([
    ...files.filter(isReadFirst),
    ...files.filter(({ path }) => isBelow(likely, path)).sort((a, b) => byteOrder(a.path, b.path)),
  ]);

  const texts = await readManifests(tree, [...manifests.values()]);
  const conventions = await readConventions(tree, root.path, warn);
  const offers = [...folders].flatMap((folder, index): Offer[] => {
    if (names.length > 0 && !likely.has(folder) && !mentionsAny(texts[index]!, names)) return [];
    const manifest = parseManifest(texts[index]!);
    const name = oneLine(manifest.name ?? (folder.split('/').at(-1) || rootName), 512);
    const rank = isBelow(folders, folder) ? unconventional : conventions.rankOf(relative(folder), name);
    const plugin = conventions.pluginOf(relative(folder));
    return [
      {
        name,
        description: manifest.description ?? '',
        path: folder,
        rank,
        internal: manifest.internal,
        ...(plugin && { plugin }),
      },
    ];
  });

  const hasUsual = offers.some(({ rank }) => rank < unconventional);
  for (const offer of offers) offer.deep = hasUsual ? offer.rank >= unconventional : isBelow(folders, offer.path);
  return offers.sort((a, b) => byteOrder(a.path, b.path));
}

/** Whether a submodule is in a folder of skills, or is that folder. */
export function standsForSkill(path: string): boolean {
  return /(^|\/)skills(\/[^/]+)?$/.test(path);
}

export function isManifestEntry({ name, kind }: TreeEntry): boolean {
  return (kind === 'file' || kind === 'link') && isManifestName(name);
}

/** A manifest that is a link out of its source is never read, and stands as an empty one. */
async function readManifests(tree: Tree, manifests: TreeEntry[]): Promise<Uint8Array[]> {
  const files: (TreeEntry | undefined)[] = [];
  for (const entry of manifests)
    files.push(entry.kind === 'link' ? await followLink(tree, entry, parentPath(entry.path)) : entry);
  const readable = files.filter((entry): entry is TreeEntry => entry?.kind === 'file');
  const meter = limitMeter(
    { ...defaultLimits, files: mostSkills, totalBytes: 4 * defaultLimits.totalBytes },
    'the source',
  );
  const contents = (await tree.read(readable, ({ path }, size) => meter(path, size))).values();
  return files.map((entry) => (entry?.kind === 'file' ? contents.next().value!.bytes : new Uint8Array()));
}

function isNamedLike(folder: string, name: string): boolean {
  return (
    folderName(folder.slice(folder.lastIndexOf('/') + 1)) ===
    folderName(
      name
        .replace(/\/(skill\.md)?$/i, '')
        .split('/')
        .at(-1)!,
    )
  );
}

/** A cheap test that spares parsing most manifests when skills are asked for by name. */
function mentionsAny(manifest: Uint8Array, names: readonly string[]): boolean {
  const text = new TextDecoder().decode(manifest.subarray(0, 16_384));
  const line = /^["']?name["']?[ \t]*:\s*.*(\n[ \t].*)*/m.exec(text)?.[0].toLowerCase();
  return line === undefined || names.some((name) => line.includes(/[a-z\d]+|$/.exec(name.toLowerCase())![0]));
}

/** Whether one of the folders lies above the path. */
function isBelow(folders: ReadonlySet<string>, path: string): boolean {
  for (let above = path; above !== '';) if (folders.has((above = parentPath(above)))) return true;
  return false;
}
