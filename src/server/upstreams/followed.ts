import type { Followed } from '../../protocol/upstreams.ts';
import { groupBy } from '../../text/order.ts';
import type { Queries } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import { currentSkills } from '../directory/listings.ts';
import { needsOf, upstreamOf } from '../directory/provenance.ts';

/** The current versions that say where they were copied from, as `v`. */
export function followedVersions(db: Queries) {
  return currentSkills(db)
    .select(['v.name', 'v.version', 'v.digest', 'v.upstream', 'v.needs'])
    .where('v.upstream', 'is not', null);
}

export async function listFollowed(db: Queries, paging: Parameters<typeof readPage>[1]) {
  const { items, next } = await readPage(followedVersions(db), paging, { by: { 'v.name': 'text' } }, (row) => row);
  if (items.length === 0) return { items: [], next };
  const names = items.map(({ name }) => name);
  const rows = await db
    .selectFrom('skillVersions as v')
    .innerJoin('skills', 'skills.name', 'v.name')
    .select(['v.name', 'v.version', 'v.digest', 'v.status'])
    .where('v.name', 'in', names)
    .whereRef('v.version', '>', 'skills.currentVersion')
    .orderBy('v.version', 'desc')
    .execute();
  const later = groupBy(rows, ({ name }) => name);
  const toFollowed = (row: (typeof items)[number]): Followed => ({
    name: row.name,
    version: row.version,
    digest: row.digest,
    upstream: upstreamOf(row)!,
    needs: needsOf(row),
    later: later.get(row.name)?.map(({ version, digest, status }) => ({ version, digest, status })) ?? [],
  });
  return { items: items.map(toFollowed), next };
}
