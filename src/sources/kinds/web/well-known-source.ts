import { SkillmoatError } from '../../../error.ts';
import type { Context } from '../../../settings/context.ts';
import { createBundle, fileOf, type Bundle, type SkillFile } from '../../../skill/bundle.ts';
import { defaultLimits, limitMeter } from '../../../skill/limits.ts';
import { manifestName } from '../../../skill/manifest/manifest.ts';
import { readBundle, type ReadOptions } from '../../../skill/tree/read-bundle.ts';
import { artifactDigest, type LegacyEntry, type WellKnownEntry } from '../../../skill/well-known-index.ts';
import { siteName } from '../../address.ts';
import { computedHashOf } from '../../computed-hash.ts';
import { inParallel } from '../../in-batches.ts';
import type { OpenSource } from '../../source.ts';
import { archiveTree, singleFileTree } from './archive-tree.ts';
import { downloadLimits, fetchExact, fetchLatest, publicUrl } from './fetch-file.ts';

export interface FoundIndex {
  url: string;
  entries: (WellKnownEntry | LegacyEntry)[];
}

interface Artifact {
  bundle: Bundle;
  /** As the lock's `wellKnownDigest`. */
  digest: string;
}

/** The skills of a well-known index. Only those that are read are downloaded. */
export function wellKnownSource(context: Context, address: string, index: FoundIndex): OpenSource {
  const sourceUrl = publicUrl(address);
  const entries = new Map(index.entries.map((entry) => [entry.name, entry]));
  return {
    label: sourceUrl,
    discover: async () => index.entries.map(({ name, description }) => ({ name, description, path: name, rank: 0 })),
    async read({ name }, options = {}) {
      const entry = entries.get(name)!;
      const { bundle, digest } = await ('files' in entry
        ? readFiles(context, index.url, entry, options)
        : readArtifact(context, index.url, entry, options));
      if (!fileOf(bundle, manifestName))
        throw new SkillmoatError(
          'invalid_archive',
          `the archive of ${name} at ${sourceUrl} has no SKILL.md at its top`,
        );
      return {
        name,
        bundle,
        origin: {
          source: siteName(address),
          sourceUrl,
          sourceType: 'well-known',
          sourceBaseUrl: sourceUrl,
          wellKnownDigest: digest,
        },
        computedHash: computedHashOf(bundle.files),
      };
    },
  };
}

async function readArtifact(
  context: Context,
  indexUrl: string,
  { type, url, digest }: WellKnownEntry,
  options: ReadOptions,
): Promise<Artifact> {
  const limits = downloadLimits(context, { fetched: 200, unpacked: 200, files: defaultLimits.files });
  const bytes = await fetchExact(context, URL.parse(url, indexUrl)?.href ?? url, digest, limits.fetched);
  const tree =
    type === 'archive' ? (await archiveTree(bytes, limits.unpacked)).tree : singleFileTree(manifestName, bytes);
  return { bundle: await readBundle(tree, tree.root, options), digest };
}

async function readFiles(
  context: Context,
  indexUrl: string,
  entry: LegacyEntry,
  { limits = defaultLimits }: ReadOptions,
): Promise<Artifact> {
  const paths = [...new Set(entry.files)].sort();
  const [listed, fetched] = [limitMeter(limits, entry.name), limitMeter(limits, entry.name)];
  for (const path of paths) listed(path, 0);
  const fetchFile = async (path: string): Promise<SkillFile> => {
    const url = new URL([entry.name, ...path.split('/')].map(encodeURIComponent).join('/'), indexUrl).href;
    const bytes = await fetchLatest(context, url, { maxBytes: limits.fileBytes });
    fetched(path, bytes.length);
    return { path, bytes, executable: false };
  };
  const files = await inParallel(paths, fetchFile, 6);
  const framed = files.flatMap(({ path, bytes }) => [Buffer.from(`${path}\0`), bytes, Buffer.of(0)]);
  return { bundle: createBundle(files), digest: artifactDigest(Buffer.concat(framed)) };
}
