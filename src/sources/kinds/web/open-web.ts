import { hasCode, SkillmoatError } from '../../../error.ts';
import type { Context } from '../../../settings/context.ts';
import { legacyWellKnownFolder, parseWellKnownIndex, wellKnownFolder } from '../../../skill/well-known-index.ts';
import type { OpenSource } from '../../source.ts';
import { fetchLatest, publicUrl } from './fetch-file.ts';
import { wellKnownSource, type FoundIndex } from './well-known-source.ts';

/** The well-known index below an address or, failing that, what the address itself serves. */
export async function openWeb(context: Context, address: string): Promise<OpenSource> {
  const url = new URL(address);
  const download = async () => (await import('./open-download.ts')).openDownload(context, address);
  const [, path = '', folder, inside = ''] = /^(.*?)(?:\/(\.well-known\/(?:agent-)?skills)(\/.*)?)?\/*$/.exec(
    url.pathname,
  )!;
  const isFile = /\.(md|zip|skill|tar|t?gz|json)$/i.test(url.pathname);
  if (isFile && inside !== '/index.json') return download();

  context.progress(`Looking for an index at ${url.host}`);
  const index = await findIndex(context, url, path, folder ? [folder] : undefined);
  if (index) {
    const only = /^\/([a-z\d-]+)\/?$/.exec(inside)?.[1];
    const entries = index.entries.filter(({ name }) => !only || name === only);
    return wellKnownSource(context, address, { ...index, entries });
  }
  try {
    return await download();
  } catch (error) {
    if (!hasCode(error, 'not_found', 'no_skills')) throw error;
    // The site's own index may list anyone's skills, so it never stands in for a path's.
    const hasOwn = path !== '' && (await findIndex(context, url, ''));
    throw new SkillmoatError(
      'no_skills',
      `${publicUrl(address)} has no skills index, and is not a SKILL.md or archive`,
      {
        hint: hasOwn
          ? `the whole site has an index; see it with \`skillmoat add ${url.origin} --list\``
          : 'if it is a git repository, end the address with .git',
        cause: error,
      },
    );
  }
}

async function findIndex(
  context: Context,
  site: URL,
  path: string,
  folders = [wellKnownFolder, legacyWellKnownFolder],
): Promise<FoundIndex | undefined> {
  for (const folder of folders) {
    const url = Object.assign(new URL(site), { pathname: `${path}/${folder}/index.json`, search: '' }).href;
    const index = parseWellKnownIndex(await readIndex(context, url), publicUrl(url));
    index?.skipped.forEach(context.warn);
    if (index) return { url, entries: index.entries };
  }
  return undefined;
}

/** Hosts say "no such file" with any 4xx status or with their front page. An outage is an error, not an absence. */
async function readIndex(context: Context, url: string): Promise<unknown> {
  let text = '';
  try {
    text = new TextDecoder().decode(await fetchLatest(context, url, { timeoutMs: 10_000 }));
    return JSON.parse(text);
  } catch (error) {
    if (hasCode(error, 'not_found', 'denied', 'offline')) return undefined;
    if (!(error instanceof SyntaxError)) throw error;
    if (!/^\s*\{/.test(text)) return undefined;
    throw new SkillmoatError('invalid_json', `${publicUrl(url)} is not valid JSON: ${error.message}`);
  }
}
