import { unescape } from 'node:querystring';
import { archiveFormat } from '../../../archive/format.ts';
import { SkillmoatError } from '../../../error.ts';
import type { Context } from '../../../settings/context.ts';
import { isManifestName, manifestName, parseManifest } from '../../../skill/manifest/manifest.ts';
import type { Tree } from '../../../skill/tree/tree.ts';
import { marketplacePath } from '../../marketplace/plugins.ts';
import type { OpenSource } from '../../source.ts';
import { treeSource } from '../../tree-source.ts';
import { archiveTree, singleFileTree } from './archive-tree.ts';
import { downloadLimits, fetchExact, fetchLatest, publicUrl } from './fetch-file.ts';

/** One SKILL.md, archive or marketplace.json. Its content decides which, not its name. */
export async function openDownload(context: Context, url: string, digest?: string): Promise<OpenSource> {
  const source = publicUrl(url);
  const limits = downloadLimits(context);
  context.progress(`Downloading ${source}`);
  const bytes = await (digest
    ? fetchExact(context, url, digest, limits.fetched)
    : fetchLatest(context, url, limits.fetched));
  if (source.length < url.replace(/\?$/, '').length)
    context.warn(`the lock will not hold the credentials in this address, so others may fail to fetch ${source}`);

  const { tree, wrapper } = archiveFormat(bytes)
    ? await archiveTree(bytes, limits.unpacked)
    : { tree: plainFileTree(source, bytes), wrapper: undefined };
  const origin = { source, sourceType: 'download' };
  return treeSource(tree, { origin, rootName: wrapper ?? nameIn(url), warn: context.warn });
}

function plainFileTree(source: string, bytes: Buffer): Tree {
  if (/^\s*\{[^]*"plugins"/.test(new TextDecoder().decode(bytes))) return singleFileTree(marketplacePath, bytes);
  const { present, name, description } = parseManifest(bytes);
  if (present && (name || description)) return singleFileTree(manifestName, bytes);
  throw new SkillmoatError('no_skills', `${source} is not a SKILL.md, a zip or tar archive, or a site with an index`, {
    hint: 'if it is a git repository, end the address with .git',
  });
}

/** What an address suggests as the name of a skill that has none. */
function nameIn(url: string): string {
  const { hostname, pathname } = new URL(url);
  const last = pathname.split('/').findLast((segment) => segment && !isManifestName(segment));
  return unescape(last ?? hostname).replace(/(\.(md|zip|skill|tar|t?gz))+$/i, '');
}
