import { posix } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { pluginManifestPath } from '../../skill/plugin.ts';
import { childPath, isWithin, parentPath, type Tree } from '../../skill/tree/tree.ts';
import { entryAt, walk } from '../../skill/tree/walk.ts';
import { closest } from '../../text/closest.ts';
import { oneLine } from '../../text/printable.ts';
import { stringOf } from '../../text/record.ts';
import { listSome } from '../../text/wording.ts';
import { readJsonIn } from '../conventions.ts';
import type { Offer, OpenSource } from '../source.ts';
import { marketplacePath, relativePlugins } from './plugins.ts';

/** A plugin of the source's own files, whole, and then its skills. `subpath` is the part of the source that was named. */
export async function pluginOffers(source: OpenSource, name: string, subpath = ''): Promise<Offer[]> {
  const plugins = source.tree ? await pluginsIn(source.tree, subpath) : new Map<string, string>();
  const folder = plugins.get(name);
  if (folder !== undefined) return offersOfPlugin(source, name, folder);
  const near = closest(name, [...plugins.keys()]);
  throw new SkillmoatError('plugin_not_found', `${source.label} has no plugin "${name}"`, {
    hint: near ? `did you mean ${near}?` : plugins.size > 0 ? `it has ${listSome([...plugins.keys()], 20)}` : undefined,
  });
}

/** A locked plugin that is no longer in its folder, by its name. That may have gained `-plugin` in the lock. */
export async function movedPlugin(source: OpenSource, name: string): Promise<Offer | undefined> {
  const plugins = source.tree && (await pluginsIn(source.tree, ''));
  const folder = plugins?.get(name) ?? plugins?.get(name.replace(/-plugin$/, ''));
  return folder === undefined
    ? undefined
    : (await offersOfPlugin(source, name, folder)).find((each) => each.wholePlugin);
}

/** Without a manifest of its own, a plugin is only the skills that its marketplace lists. */
export async function offersOfPlugin(source: OpenSource, name: string, folder: string): Promise<Offer[]> {
  const inside = (await source.discover()).filter(({ path }) => isWithin(folder, path));
  const listed = inside.filter(({ plugin }) => plugin === name);
  const usual = inside.filter(({ path }) => parentPath(path) === childPath(folder, 'skills') || path === folder);
  const skills = (listed.length > 0 ? listed : usual).filter(({ internal }) => !internal);
  const hasManifest = source.tree && (await entryAt(source.tree, childPath(folder, pluginManifestPath)));
  return hasManifest ? [{ name, description: '', path: folder, rank: 0, wholePlugin: true }, ...skills] : skills;
}

/** Each plugin's folder, by its name in the marketplace or in its own manifest. */
async function pluginsIn(tree: Tree, subpath: string): Promise<Map<string, string>> {
  const root = await entryAt(tree, subpath);
  const entries = root?.kind === 'folder' ? await walk(tree, [root], ({ name }) => name !== 'node_modules') : [];
  const manifests = entries.filter(
    ({ path, kind }) => kind === 'file' && `/${path}`.endsWith(`/${pluginManifestPath}`),
  );
  await tree.prefetch?.(manifests);
  const plugins = new Map<string, string>();
  for (const { name, folders } of relativePlugins(
    await readJsonIn(tree, childPath(subpath, marketplacePath), () => {}),
  ))
    for (const folder of folders.map((each) => posix.join('/', subpath, each).slice(1)))
      if (!plugins.has(name) && (await entryAt(tree, folder))) plugins.set(name, folder);
  for (const { path } of manifests) {
    const folder = parentPath(parentPath(path));
    const name = oneLine(stringOf((await readJsonIn(tree, path, () => {})).name) ?? posix.basename(folder), 100);
    if (!plugins.has(name)) plugins.set(name, folder);
  }
  return plugins;
}
