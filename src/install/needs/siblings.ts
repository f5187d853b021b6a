import { posix } from 'node:path';
import { defaultLimits, limitMeter } from '../../skill/limits.ts';
import { parseManifest } from '../../skill/manifest/manifest.ts';
import { pluginManifestPath } from '../../skill/plugin.ts';
import type { NameReference } from '../../skill/references/reference.ts';
import { childPath, foldersAbove, isWithin, parentPath, type Tree } from '../../skill/tree/tree.ts';
import { entryAt, walk } from '../../skill/tree/walk.ts';
import { isManifestEntry } from '../../sources/discover.ts';
import type { Offer, OpenSource } from '../../sources/source.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';

/** The other skills of one source. A commit's listings are all at hand, so only reading a skill can cost a round trip. */
export class Siblings {
  readonly #source: OpenSource | undefined;
  readonly #offers = new Map<string, Promise<Offer>>();
  readonly #searches = new Map<string, Promise<Offer[]>>();
  #byFolderName: Promise<Map<string, string[]>> | undefined;

  constructor(source: OpenSource | undefined) {
    this.#source = source;
  }

  /** The folder of the nearest skill that holds a path, if any does. */
  async holding(path: string): Promise<string | undefined> {
    for (const folder of [path, ...foldersAbove(path)]) if (await this.#manifestIn(folder)) return folder;
    return undefined;
  }

  /** The skill in a folder that has one. */
  at(folder: string): Promise<Offer> {
    const read = async () => {
      const [tree, meter] = [this.#source!.tree!, limitMeter(defaultLimits)];
      const manifest = (await entryAt(tree, (await this.#manifestIn(folder))!.path)) ?? [];
      const [file] = await tree.read([manifest].flat(), ({ path }, size) => meter(path, size));
      const name = oneLine((file && parseManifest(file.bytes).name) ?? posix.basename(folder), 512);
      return { name, description: '', path: folder, rank: 0 };
    };
    return this.#offers.get(folder) ?? this.#offers.set(folder, read()).get(folder)!;
  }

  /** The folder of the skill that a word means to the skill in `home`: of several, the nearest. A mention is looked for only next door. */
  async named({ name, form, weight }: Omit<NameReference, 'line'>, home: string): Promise<string | undefined> {
    const tree = this.#source?.tree;
    const nextDoor = childPath(parentPath(home), name);
    if (await this.#manifestIn(nextDoor)) return nextDoor;
    if (weight === 'mention') return undefined;
    const folders = tree ? (await (this.#byFolderName ??= skillFolders(tree))).get(name) : undefined;
    const found = folders ?? (await this.#withOtherFolderName(name));
    const depth = (folder: string) => foldersAbove(home).filter((above) => isWithin(above, folder)).length;
    const [nearest] = found.toSorted((a, b) => depth(b) - depth(a));
    if (nearest === undefined || form !== 'command' || !tree) return nearest;
    // In another plugin, a word such as `/review` is more likely one of the agent's own commands.
    return name.includes('-') || (await pluginOf(tree, nearest)) === (await pluginOf(tree, home)) ? nearest : undefined;
  }

  async #withOtherFolderName(name: string): Promise<string[]> {
    const search = async () => (await this.#source?.discover([name]))?.filter((offer) => offer.name === name) ?? [];
    const offers = await (this.#searches.get(name) ?? this.#searches.set(name, search()).get(name)!);
    for (const offer of offers) this.#offers.set(offer.path, Promise.resolve(offer));
    return offers.map(({ path }) => path);
  }

  async #manifestIn(path: string) {
    const tree = this.#source?.tree;
    const folder = tree && (await entryAt(tree, path));
    return folder?.kind === 'folder' ? (await tree!.list([folder]))[0]!.find(isManifestEntry) : undefined;
  }
}

/** The folder of the plugin that a skill belongs to. */
export async function pluginOf(tree: Tree, skillFolder: string): Promise<string | undefined> {
  for (const folder of [skillFolder, ...foldersAbove(skillFolder)])
    if (await entryAt(tree, childPath(folder, pluginManifestPath))) return folder;
  return undefined;
}

async function skillFolders(tree: Tree): Promise<Map<string, string[]>> {
  const entries = await walk(tree, [tree.root], ({ name }) => name !== 'node_modules');
  const folders = entries.filter(isManifestEntry).map(({ path }) => parentPath(path));
  return groupBy(folders, (folder) => posix.basename(folder));
}
