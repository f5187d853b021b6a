import { hash } from 'node:crypto';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import { hasCode, SkillmoatError } from '../../../error.ts';
import type { Context } from '../../../settings/context.ts';
import { parseSettings } from '../../../settings/settings-file.ts';
import { mappingOf, stringOf } from '../../../text/record.ts';
import { listSome } from '../../../text/wording.ts';
import type { OpenSource } from '../../source.ts';
import { treeSource } from '../../tree-source.ts';
import { archiveTree } from '../web/archive-tree.ts';
import { downloadLimits, fetchExact, fetchLatest, publicUrl } from '../web/fetch-file.ts';
import { parsePackage } from './installed-package.ts';
import { authorizationFor, registryOf } from './npm-settings.ts';

export interface NpmOptions {
  /** The version that a lock pins, in place of the newest that the spelling allows. */
  version?: string;
  /** A registry in place of the user's. */
  registry?: string;
}

/** A package from an npm registry, `NAME[@VERSION, RANGE or TAG]`. It is only unpacked in memory; no script of it runs. */
export async function openNpm(context: Context, spelling: string, options: NpmOptions = {}): Promise<OpenSource> {
  const { name, wanted } = parsePackage(spelling);
  const limits = downloadLimits(context, { fetched: 100, unpacked: 200, files: 20_000 });
  const registry = options.registry?.replace(/\/+$/, '') ?? (await registryOf(context, name));
  context.progress(`Fetching ${name}`);
  const about = await describePackage(context, registry, name);
  const version = chooseVersion(about, name, options.version ?? wanted ?? 'latest');

  const { tarball, integrity, shasum } = mappingOf(mappingOf(mappingOf(about.versions)[version]).dist);
  const promised = /\bsha512-\S+/.exec(String(integrity))?.[0] ?? stringOf(shasum);
  if (typeof tarball !== 'string' || !promised)
    throw new SkillmoatError('invalid_package', `the registry lists no tarball and checksum for ${name}@${version}`);
  const bytes = await fetchExact(context, tarball, promised, {
    ...limits.fetched,
    headers: authorizationFor(context, tarball),
    digestOf: (content) =>
      promised.startsWith('sha512-') ? `sha512-${hash('sha512', content, 'base64')}` : hash('sha1', content),
  });

  const published = new Date(String(mappingOf(about.time)[version]));
  return treeSource((await archiveTree(bytes, limits.unpacked)).tree, {
    // Under the package's name, a lock would later fetch it from the user's registry, where that may be a stranger's.
    origin: options.registry
      ? { source: publicUrl(tarball), sourceType: 'download' }
      : { source: `npm:${name}`, ...(wanted && { ref: wanted }), sourceType: 'npm', version },
    rootName: name.split('/').at(-1)!,
    publishedAt: Number.isNaN(published.getTime()) ? undefined : published,
    warn: context.warn,
  });
}

async function describePackage(context: Context, registry: string, name: string): Promise<Record<string, unknown>> {
  const url = `${registry}/${name.replace('/', '%2f')}`;
  const headers = { accept: 'application/json', ...authorizationFor(context, url) };
  const bytes = await fetchLatest(context, url, { headers, maxBytes: 100 * 1024 ** 2 }).catch((error: unknown) => {
    if (!hasCode(error, 'not_found', 'denied')) throw error;
    throw new SkillmoatError('package_not_found', `the registry does not offer ${name}: ${error.message}`, {
      hint: 'check the name; for a private package, run `npm login`',
    });
  });
  return parseSettings(publicUrl(url), new TextDecoder().decode(bytes));
}

/** As npm does, it prefers `latest` to a higher version if the range allows both. */
function chooseVersion(about: Record<string, unknown>, name: string, wanted: string): string {
  const [versions, tags] = [Object.keys(mappingOf(about.versions)), mappingOf(about['dist-tags'])];
  const version =
    versions.find((known) => known === wanted || known === tags[wanted]) ??
    maxSatisfying([String(tags.latest)], wanted) ??
    maxSatisfying(versions, wanted);
  if (version) return version;
  throw new SkillmoatError('ref_not_found', `${name} has no version ${wanted}`, {
    hint: versions.length > 0 ? `it has ${listSome(versions.reverse(), 5)}` : undefined,
  });
}
