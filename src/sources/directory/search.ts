import { join } from 'node:path';
import * as z from 'zod/mini';
import { readCachedJson, writeCached } from '../../cache/cache-file.ts';
import { hasCode, messageOf, SkillmoatError, usageError } from '../../error.ts';
import { keyOf } from '../../files/hash.ts';
import { statOf } from '../../files/read.ts';
import { get } from '../../net/http.ts';
import type { Context } from '../../settings/context.ts';
import { readUserSettings } from '../../settings/settings-file.ts';
import { hasTeam } from '../../settings/team-configured.ts';
import { isRecord } from '../../text/record.ts';
import type { Listing } from './listing.ts';

export type { Listing } from './listing.ts';

export interface FindOptions {
  query: string;
  /** Only skills of this GitHub owner. */
  owner?: string;
  /** Only the team's directory, so that the words go nowhere else. With none, it lists all. */
  team?: boolean;
  /** 20 by default. */
  limit?: number;
}

const freshForMs = 10 * 60_000;

/**
 * Searches the team's directory, if there is one, and the public one. The team's skills come first. If only one of the
 * two answers, the other's failure is a warning.
 *
 * @example const [best] = await find(context, { query: 'pdf' });
 */
export async function find(context: Context, { query, owner, team, limit = 20 }: FindOptions): Promise<Listing[]> {
  if (!Number.isInteger(limit) || limit < 1) throw usageError('the limit must be a whole number above 0');
  if (team && owner) throw usageError("--owner is a GitHub owner, and the team's directory has none");
  const inTeam = async () => (await import('../kinds/team/search-team.ts')).searchTeam(context, query.trim(), limit);
  if (team) return inTeam();
  if (!query.trim()) throw usageError('there is nothing to search for', 'run `skillmoat find WORDS`');
  const inPublic = searchPublic(context, query, limit, owner);
  if (owner || context.offline || !hasTeam(context)) return inPublic;

  const answers = await Promise.allSettled([inTeam(), inPublic]);
  const listings = answers.flatMap((answer, index) => {
    if (answer.status === 'fulfilled') return answer.value;
    const error: unknown = answer.reason;
    if (!(error instanceof SkillmoatError) || answers.every(({ status }) => status === 'rejected')) throw error;
    context.warn(`${index === 0 ? "your team's" : 'the public'} directory is left out: ${error.message}`);
    return [];
  });
  return listings.slice(0, limit);
}

/** Most installed first. An answer is reused for ten minutes, and at any age when offline. */
async function searchPublic(context: Context, query: string, limit: number, owner?: string): Promise<Listing[]> {
  const directory = directoryUrl(context);
  const terms = { q: query.trim(), limit: String(limit), ...(owner && { owner: owner.toLowerCase() }) };
  const url = `${directory}/api/search?${String(new URLSearchParams(terms))}`;

  const name = `searches/${keyOf(url)}`;
  const age = Math.abs(Date.now() - (statOf(join(context.folders.cache, name))?.mtimeMs ?? 0));
  const kept =
    context.offline || age < freshForMs ? (readCachedJson(context, name) as unknown[] | undefined) : undefined;
  const skills = kept ?? (await ask(context, url));
  if (!kept) writeCached(context, name, JSON.stringify(skills));
  return skills
    .flatMap((item) => listingOf(item, directory) ?? [])
    .sort((a, b) => b.installs - a.installs)
    .slice(0, limit);
}

function directoryUrl(context: Context): string {
  const address =
    context.env.SKILLS_API_URL ||
    readUserSettings(context, 'directory', z.object({ url: z.optional(z.string()) })).url ||
    'https://skills.sh';
  return address.replace(/\/+$/, '');
}

async function ask(context: Context, url: string): Promise<unknown[]> {
  context.progress('Searching');
  const failed = (reason: string, cause?: unknown) =>
    new SkillmoatError('search_failed', `the search failed: ${reason}`, {
      hint: 'try again; SKILLS_API_URL or the setting directory.url chooses another directory',
      cause,
    });
  const answer = await get(context, url, { timeoutMs: 10_000, headers: { accept: 'application/json' } })
    .then((response) => response.json())
    .catch((error: unknown) => {
      throw hasCode(error, 'offline') || !(error instanceof SkillmoatError) ? error : failed(messageOf(error), error);
    });
  if (!isRecord(answer) || !Array.isArray(answer.skills)) throw failed("the directory's answer has no list of skills");
  return answer.skills as unknown[];
}

function listingOf(item: unknown, directory: string): Listing | undefined {
  if (!isRecord(item) || typeof item.name !== 'string') return undefined;
  const id = typeof item.id === 'string' ? item.id : '';
  const source = typeof item.source === 'string' && item.source ? item.source : id.split('/').slice(0, 2).join('/');
  // A directory may point at a repository or a site, never at a folder of this machine.
  if (!/^(\w[\w.-]*[./][\w./-]+|https?:\/\/\S+)$/.test(source)) return undefined;
  return {
    name: item.name,
    source: /^[\w-]+\./.test(source) ? `https://${source}` : source,
    installs: typeof item.installs === 'number' ? item.installs : 0,
    url: `${directory}/${id}`,
  };
}
