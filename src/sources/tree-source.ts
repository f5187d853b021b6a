import { hasCode } from '../error.ts';
import { onceEach } from '../settings/context.ts';
import { isManifestName, manifestName } from '../skill/manifest/manifest.ts';
import { provenanceName } from '../skill/paths.ts';
import { layOut, readLayout, type Layout, type ReadOptions } from '../skill/tree/read-bundle.ts';
import { childPath, parentPath, type Tree } from '../skill/tree/tree.ts';
import { entryAt } from '../skill/tree/walk.ts';
import { computedHashOf } from './computed-hash.ts';
import { discover, isManifestEntry } from './discover.ts';
import { inBatches } from './in-batches.ts';
import type { Offer, OpenSource, Origin } from './source.ts';

export interface TreeSourceOptions {
  /** What every skill of the tree has in common. */
  origin: Origin;
  subpath?: string;
  /** Names a skill at the root that has no `name`. */
  rootName: string;
  publishedAt?: Date;
  warn?: (message: string) => void;
}

/** Any tree of files as a source: a commit, a folder, an unpacked archive. */
export function treeSource(
  tree: Tree,
  { origin, subpath, rootName, publishedAt, warn }: TreeSourceOptions,
): OpenSource {
  const announced = new Map<Offer, Layout>();
  const warnOnce = warn && onceEach(warn);
  const folderOf = async (offer: Offer) => (await entryAt(tree, offer.path))!;
  const layoutOf = async (offer: Offer, options?: ReadOptions) => layOut(tree, await folderOf(offer), options);

  const source: OpenSource = {
    label: origin.source,
    tree,
    origin,
    discover: (names) => discover(tree, { subpath, rootName, names, warn: warnOnce }),

    async offerAt(skillPath, name) {
      const folder = await entryAt(tree, parentPath(skillPath));
      const isThere = folder?.kind === 'folder' && (await tree.list([folder]))[0]!.some(isManifestEntry);
      return isThere ? { name, description: '', path: folder.path, rank: 0 } : undefined;
    },

    async announce(offers, options) {
      await inBatches(offers, async (offer) => {
        try {
          announced.set(offer, await layoutOf(offer, options));
        } catch (error) {
          // Reading that skill raises it again, so that it holds back no other.
          if (!hasCode(error, 'too_large', 'unsafe_path')) throw error;
        }
      });
      await tree.prefetch?.(offers.flatMap((offer) => announced.get(offer)?.files.map(({ entry }) => entry) ?? []));
    },

    async read(offer, options) {
      const layout = announced.get(offer) ?? (await layoutOf(offer, options));
      announced.delete(offer);
      const bundle = await readLayout(tree, layout, options);
      const bytes = new Map(bundle.files.map((file) => [file.path, file.bytes]));
      const regular = layout.files.filter(({ path, entry }) => entry.path === childPath(offer.path, path));
      const provenance = regular.filter(({ path }) => path === provenanceName).map(({ entry }) => entry);
      for (const file of await tree.read(provenance, () => {})) bytes.set(provenanceName, file.bytes);
      const manifest =
        bytes.has(manifestName) && !layout.files.some(({ path }) => path === manifestName)
          ? layout.files.find(({ path }) => isManifestName(path))!.path
          : manifestName;
      return {
        name: offer.name,
        bundle,
        origin: {
          ...origin,
          skillPath: childPath(offer.path, manifest),
          wholePlugin: offer.wholePlugin,
          ...(offer.plugin && { pluginName: offer.plugin }),
        },
        // Restoring has the lock's hash already, so it never pays for this one.
        get computedHash() {
          return computedHashOf(
            regular.map(({ path }) => ({ path, bytes: bytes.get(path === manifest ? manifestName : path)! })),
          );
        },
        treeId: (await folderOf(offer)).id,
        publishedAt,
        foundIn: source,
      };
    },
  };
  return source;
}
