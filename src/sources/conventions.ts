import { posix } from 'node:path';
import { searchedAgentFolders } from '../agents/table.ts';
import { childPath, parentPath, type Tree } from '../skill/tree/tree.ts';
import { entryAt } from '../skill/tree/walk.ts';
import { isRecord, isTextList, mappingOf } from '../text/record.ts';

const ownContainers = ['skills', 'skills/.curated', 'skills/.experimental', 'skills/.system'];
const containers = [...ownContainers, ...searchedAgentFolders.map((folder) => `${folder}/skills`)];

/** The rank of a skill that is in none of the usual places. */
export const unconventional = 200;

export const conventionFiles = ['.claude-plugin/marketplace.json', '.claude-plugin/plugin.json', 'skills-lock.json'];

export interface Conventions {
  /** How usual a folder, relative to the root, is for a skill; lower is more so. */
  rankOf(folder: string, name: string): number;
  pluginOf(folder: string): string | undefined;
}

/** Where a source is expected to keep its skills: the usual folders, and those that its plugin manifests name. */
export async function readConventions(tree: Tree, root: string, warn: (message: string) => void): Promise<Conventions> {
  const [marketplace, plugin, lock] = [
    await readJsonIn(tree, childPath(root, conventionFiles[0]!), warn),
    await readJsonIn(tree, childPath(root, conventionFiles[1]!), warn),
    await readJsonIn(tree, childPath(root, conventionFiles[2]!), () => {}),
  ];
  const pluginRoot =
    isRecord(marketplace.metadata) && typeof marketplace.metadata.pluginRoot === 'string'
      ? marketplace.metadata.pluginRoot
      : '';
  const listed: unknown[] = Array.isArray(marketplace.plugins) ? marketplace.plugins : [];

  const pluginFolders = new Set<string>();
  const pluginNames = new Map<string, string>();
  for (const { name, source = '', skills, base = pluginRoot } of [
    ...listed.filter(isRecord),
    { ...plugin, source: '', base: '' } as Record<string, unknown>,
  ]) {
    if (typeof source !== 'string' || typeof base !== 'string') continue;
    const inPlugin = (path: string) => posix.join('/', base, source, path).replace(/^\/|\/$/g, '');
    pluginFolders.add(inPlugin('skills'));
    for (const folder of (isTextList(skills) ? skills : []).map(inPlugin)) {
      pluginFolders.add(parentPath(folder)).add(folder);
      if (typeof name === 'string') pluginNames.set(folder, name);
    }
  }

  return {
    rankOf(folder, name) {
      if (!folder.includes('/')) return folder === '' ? 0 : 1;
      const index = containers.findIndex(
        (container) => folder.startsWith(`${container}/`) && folder.slice(container.length).split('/').length <= 4,
      );
      // The source's own lock shows that it only uses this skill, and is not its home.
      if (index >= ownContainers.length && isRecord(lock.skills) && Object.hasOwn(lock.skills, name))
        return unconventional + 1;
      return index >= 0 ? 2 + index : pluginFolders.has(parentPath(folder)) ? 100 : unconventional;
    },
    pluginOf: (folder) => pluginNames.get(folder),
  };
}

/** A JSON object in a tree; an empty one if the file is absent or, after a warning, unreadable. */
export async function readJsonIn(
  tree: Tree,
  path: string,
  warn: (message: string) => void,
): Promise<Record<string, unknown>> {
  const entry = await entryAt(tree, path);
  if (entry?.kind !== 'file') return {};
  try {
    const [file] = await tree.read([entry], (_entry, size) => {
      if (size > 10 * 1024 ** 2) throw new SyntaxError('it is over 10 MB');
    });
    const value: unknown = JSON.parse(new TextDecoder().decode(file!.bytes));
    return mappingOf(value);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    warn(`${path} was not used: ${error.message}`);
    return {};
  }
}
