import type { Context } from '../../settings/context.ts';
import { entryAt, walk } from '../../skill/tree/walk.ts';
import { standsForSkill } from '../discover.ts';
import { submoduleSource, submodulesPath } from '../kinds/git/submodules.ts';
import type { OpenSource } from '../source.ts';
import type { RemotePlugin } from './plugins.ts';

/**
 * A commit's submodules. Each is a part that is kept elsewhere at a commit that the source names, just as a marketplace's
 * plugin is. So its skills are locked to its own repository, and follow the source's pointer.
 */
export async function submodulesOf(
  context: Context,
  { tree, origin }: OpenSource,
  subpath = '',
): Promise<RemotePlugin[]> {
  const holder = origin?.commit ? origin.sourceUrl : undefined;
  const root = tree && holder && (await entryAt(tree, submodulesPath)) && (await entryAt(tree, subpath));
  if (!root) return [];
  const entries = root.kind === 'folder' ? await walk(tree, [root], ({ name }) => name !== 'node_modules') : [];
  const plugins: RemotePlugin[] = [];
  for (const entry of entries.filter(({ kind }) => kind === 'submodule')) {
    const source = await submoduleSource(context, tree, holder, entry);
    plugins.push({
      name: entry.name,
      description: '',
      source,
      skills: [],
      holder,
      isSkill: standsForSkill(entry.path),
    });
  }
  return plugins;
}
