import { createBundle, type Bundle, type Oddity } from '../bundle.ts';
import { defaultLimits, limitMeter, type Limits } from '../limits.ts';
import { isLitter } from '../paths.ts';
import { folderTree } from './folder-tree.ts';
import type { Tree, TreeEntry } from './tree.ts';
import { followLink, linkTarget, walk } from './walk.ts';

export interface ReadOptions {
  limits?: Limits;
  /** Leave every link out, listing it as a `skipped-link`. */
  skipLinks?: boolean;
  /** Leave out cached bytecode, for a skill that has been in use. */
  skipLitter?: boolean;
}

/** The files that a skill's folder amounts to, before any is read. */
export interface Layout {
  label: string;
  /** Each file's path in the bundle, and the entry that holds its bytes. */
  files: { path: string; entry: TreeEntry }[];
  oddities: Oddity[];
}

/** @example const bundle = await readFolderBundle('skills/pdf'); */
export async function readFolderBundle(folder: string, options: ReadOptions = {}): Promise<Bundle> {
  const tree = folderTree(folder);
  return readBundle(tree, tree.root, options);
}

export async function readBundle(tree: Tree, folder: TreeEntry, options: ReadOptions = {}): Promise<Bundle> {
  return readLayout(tree, await layOut(tree, folder, options), options);
}

export async function readLayout(
  tree: Tree,
  layout: Layout,
  { limits = defaultLimits }: ReadOptions = {},
): Promise<Bundle> {
  const meter = limitMeter(limits, layout.label);
  const contents = await tree.read(
    layout.files.map((file) => file.entry),
    (entry, size) => meter(entry.path, size),
  );
  return createBundle(
    layout.files.map(({ path }, index) => ({ ...contents[index]!, path })),
    layout.oddities,
  );
}

/** A link becomes a copy of its target if that lies in the skill or the same commit. Any other target is never read. */
export async function layOut(tree: Tree, skill: TreeEntry, options: ReadOptions = {}): Promise<Layout> {
  const layout: Layout = { label: skill.path || 'the skill', files: [], oddities: [] };
  const meter = limitMeter(options.limits ?? defaultLimits, layout.label);

  const addFolder = async (folder: TreeEntry, prefix: string, linksAbove: string[]): Promise<void> => {
    for (const entry of await walk(tree, [folder])) {
      const path = prefix + entry.path.slice(folder.path ? folder.path.length + 1 : 0);
      if (entry.kind === 'folder' || (options.skipLitter && isLitter(path))) continue;
      meter(path, 0);
      if (entry.kind === 'file') layout.files.push({ path, entry });
      else if (entry.kind === 'link') await addLink(entry, path, linksAbove);
      else layout.oddities.push({ path, kind: entry.kind });
    }
  };

  const addLink = async (link: TreeEntry, path: string, linksAbove: string[]): Promise<void> => {
    const follow = !options.skipLinks && !linksAbove.includes(link.path);
    const found = follow ? await followLink(tree, link, skill.path) : undefined;
    const kind = found ? 'copied-link' : options.skipLinks ? 'skipped-link' : 'escaping-link';
    layout.oddities.push({ path, kind, target: await linkTarget(tree, link) });
    if (found?.kind === 'file') layout.files.push({ path, entry: found });
    else if (found) await addFolder(found, `${path}/`, [...linksAbove, link.path]);
  };

  await addFolder(skill, '', []);
  return layout;
}
