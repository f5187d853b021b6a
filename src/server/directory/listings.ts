import type { TeamListing } from '../../protocol/directory.ts';
import type { Queries } from '../database/database.ts';

/** The skills that have a current version, each with it as `v`. */
export function currentSkills(db: Queries) {
  return db
    .selectFrom('skills')
    .innerJoin('skillVersions as v', (join) =>
      join.onRef('v.name', '=', 'skills.name').onRef('v.version', '=', 'skills.currentVersion'),
    );
}

/** Those that search, the leaderboard and the index show. */
export function listedSkills(db: Queries) {
  return currentSkills(db).where('skills.listed', '=', 1);
}

/** The listings of these skills, in the order given. `installs` replaces a skill's own count. */
export async function listingsOf(db: Queries, ranked: { id: number; installs?: number }[]): Promise<TeamListing[]> {
  if (ranked.length === 0) return [];
  const rows = await listedSkills(db)
    .innerJoin('users', 'users.id', 'skills.ownerId')
    .select(['skills.id', 'skills.name', 'v.description', 'v.version', 'v.digest', 'v.verdict'])
    .select(['skills.installs', 'skills.updatedAt', 'skills.ownerId', 'users.name as ownerName'])
    .where(
      'skills.id',
      'in',
      ranked.map(({ id }) => id),
    )
    .execute();
  const byId = new Map(
    rows.map(({ id, ownerId, ownerName, ...row }) => [id, { ...row, owner: { id: ownerId, name: ownerName } }]),
  );
  return ranked.flatMap(({ id, installs }) => {
    const listing = byId.get(id);
    return listing ? [{ ...listing, installs: installs ?? listing.installs }] : [];
  });
}
