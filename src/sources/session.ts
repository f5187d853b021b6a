import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasCode } from '../error.ts';
import { isInside } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { Mirror } from './kinds/git/mirror.ts';

/** The connections of one operation, so that each repository is asked once however many skills come from it. */
export interface Session {
  context: Context;
  mirror(url: string): Mirror;
}

/** Runs an action that only reads sources. If the cache proves damaged, that part is dropped and the action runs again. */
export async function withSources<T>(
  context: Context,
  action: (session: Session) => Promise<T>,
  mayRetry = true,
): Promise<T> {
  const mirrors = new Map<string, Mirror>();
  const mirror = (url: string) => mirrors.get(url) ?? mirrors.set(url, new Mirror(context, url)).get(url)!;
  try {
    return await action({ context, mirror });
  } catch (error) {
    if (mayRetry && isUnwritableCache(context, error)) return await withPassingCache(context, action);
    if (!mayRetry || context.offline || !hasCode(error, 'corrupt_repository')) throw error;
  } finally {
    for (const used of mirrors.values()) used.close();
  }
  await Promise.all([...mirrors.values()].map((used) => used.discard()));
  return withSources(context, action, false);
}

function isUnwritableCache({ folders, offline }: Context, error: unknown): boolean {
  if (offline || !hasCode(error, 'EACCES', 'EPERM', 'EROFS')) return false;
  return 'path' in error && isInside(folders.cache, String(error.path));
}

/** A cache that cannot be written, as in a sandbox, only costs time. */
async function withPassingCache<T>(context: Context, action: (session: Session) => Promise<T>): Promise<T> {
  context.warn(`${context.folders.cache} cannot be written, so what is fetched now is not kept`);
  const cache = mkdtempSync(join(tmpdir(), 'skillmoat-cache-'));
  try {
    return await withSources({ ...context, folders: { ...context.folders, cache } }, action, false);
  } finally {
    rmSync(cache, { recursive: true, force: true, maxRetries: 5 });
  }
}
