import type { ArchiveLimits } from '../../../archive/entry.ts';
import { readCached, writeCached } from '../../../cache/cache-file.ts';
import { hasCode, SkillmoatError, usageError } from '../../../error.ts';
import { keyOf } from '../../../files/hash.ts';
import { withoutCredentials } from '../../../net/address-names.ts';
import { get, type HttpOptions } from '../../../net/http.ts';
import type { Context } from '../../../settings/context.ts';
import { artifactDigest } from '../../../skill/well-known-index.ts';

/** What an address serves now or, offline, what it served last. */
export async function fetchLatest(context: Context, url: string, options: HttpOptions = {}): Promise<Buffer> {
  const name = `downloads/${keyOf(publicUrl(url))}`;
  const kept = context.offline ? readCached(context, name) : undefined;
  if (kept) return kept;
  const bytes = await download(context, url, options);
  writeCached(context, name, bytes);
  return bytes;
}

/** Bytes whose digest was promised beforehand, from the cache if they are there. Other bytes are refused unread. */
export async function fetchExact(
  context: Context,
  url: string,
  digest: string,
  options: HttpOptions & { digestOf?: (bytes: Uint8Array) => string } = {},
): Promise<Buffer> {
  const name = `downloads/${keyOf(digest)}`;
  const kept = readCached(context, name);
  if (kept) return kept;
  const bytes = await download(context, url, options);
  if ((options.digestOf ?? artifactDigest)(bytes) !== digest) {
    throw new SkillmoatError('digest_mismatch', `${publicUrl(url)} does not have the digest that its publisher lists`, {
      kind: 'refused',
      hint: 'it was changed or damaged after it was listed; tell its publisher',
    });
  }
  writeCached(context, name, bytes);
  return bytes;
}

async function download(context: Context, url: string, options: HttpOptions): Promise<Buffer> {
  try {
    return await (await get(context, url, options)).bytes();
  } catch (error) {
    if (!(error instanceof SkillmoatError && hasCode(error, 'unreachable', 'http_error'))) throw error;
    throw new SkillmoatError('source_unreachable', error.message, { hint: error.hint, cause: error });
  }
}

const grantsAccess = /(token|signature|secret|credential|password|jwt|key(id)?|^sig|^auth(orization)?)$/i;

/** An address as a lock may hold it: without a password, or query parameters that grant access. */
export function publicUrl(url: string): string {
  const [address = '', query = ''] = withoutCredentials(url).split(/\?(.*)/s);
  const kept = query.split('&').filter((pair) => pair && !grantsAccess.test(pair.split('=')[0]!));
  return kept.length > 0 ? `${address}?${kept.join('&')}` : address;
}

export interface DownloadLimits {
  fetched: HttpOptions;
  unpacked: ArchiveLimits;
}

/** The limits of one download, which the `skills` CLI's variables replace. Defaults are in megabytes and files. */
export function downloadLimits(
  { env }: Context,
  defaults = { fetched: 10, unpacked: 25, files: 1000 },
): DownloadLimits {
  const limit = (variable: string, fallback: number) => {
    const value = env[variable]?.trim();
    if (value && !/^[1-9]\d*$/.test(value)) throw usageError(`${variable} must be a whole number above 0`);
    return value ? Number(value) : fallback;
  };
  const maxBytes = limit('SKILLS_DOWNLOAD_MAX_BYTES', defaults.fetched * 1024 ** 2);
  const totalBytes = limit('SKILLS_EXTRACT_MAX_BYTES', defaults.unpacked * 1024 ** 2);
  // Thirty seconds for each ten megabytes that may come.
  const timeoutMs = Math.min(Math.ceil(maxBytes / (10 * 1024 ** 2)) * 30_000, 3_600_000);
  return {
    fetched: { maxBytes, timeoutMs, limitHint: 'SKILLS_DOWNLOAD_MAX_BYTES sets that limit' },
    unpacked: { files: limit('SKILLS_EXTRACT_MAX_FILES', defaults.files), totalBytes, fileBytes: totalBytes },
  };
}
