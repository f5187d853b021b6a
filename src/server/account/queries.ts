import { sql } from 'kysely';
import { notFound, ApiError } from '../../protocol/errors.ts';
import { oneLine } from '../../text/printable.ts';
import { count, formatBytes, listSome } from '../../text/wording.ts';
import type { Queries } from '../database/database.ts';

/** Every read of account skills starts here, so none can leave out whose they are. */
export function versionsOf(db: Queries, userId: string) {
  return db
    .selectFrom('accountSkills as skill')
    .select(['userId', 'name', 'version', 'blobId', 'storedBytes', 'summary', 'createdAt'])
    .where('userId', '=', userId);
}

export function newestOf(db: Queries, userId: string) {
  return versionsOf(db, userId).where('version', '=', (inner) =>
    inner
      .selectFrom('accountSkills as other')
      .select(({ fn }) => fn.max('other.version').as('newest'))
      .whereRef('other.userId', '=', 'skill.userId')
      .whereRef('other.name', '=', 'skill.name'),
  );
}

/** The newest, unless one is named. */
export function findVersion(db: Queries, userId: string, name: string, version?: number) {
  const versions = versionsOf(db, userId).select('files').where('name', '=', name);
  const wanted = version ? versions.where('version', '=', version) : versions.orderBy('version', 'desc');
  return wanted.limit(1).executeTakeFirst();
}

export async function requireAccountVersion(db: Queries, userId: string, name: string, version?: number) {
  const row = await findVersion(db, userId, name, version);
  if (!row)
    throw notFound(`${version ? `version ${version} of a ` : ''}skill named ${oneLine(name, 80)} in your account`);
  return row;
}

const accountLimits = { bytes: 1000 * 1024 ** 2, versions: 20_000 };

const sums = [
  sql<number>`coalesce(sum("storedBytes" + length(summary) + length(files)), 0)`.as('bytes'),
  sql<number>`count(*)`.as('versions'),
];

/** Refuses one more version of this stored size. Call it under the lock on the member's account. */
export async function requireAccountRoom(db: Queries, userId: string, bytes: number): Promise<void> {
  const stored = versionsOf(db, userId).clearSelect().select(sums);
  const used = await stored.executeTakeFirstOrThrow();
  const isTooLarge = used.bytes + bytes > accountLimits.bytes;
  if (!isTooLarge && used.versions < accountLimits.versions) return;

  const measure = isTooLarge ? 'bytes' : 'versions';
  const amount = (value: number) => (isTooLarge ? formatBytes(value) : count(value, 'version'));
  const largest = await stored.select('name').groupBy('name').orderBy(measure, 'desc').limit(3).execute();
  const named = listSome(largest.map((skill) => `${skill.name} (${amount(skill[measure])})`));
  const message = `your account is full: it may hold ${amount(accountLimits[measure])}, earlier versions included`;
  throw new ApiError(409, 'account_full', message, {
    hint: `delete a skill with \`skillmoat account delete NAME\`; to keep its newest version, pull it first and push it again. The largest: ${named}`,
  });
}
