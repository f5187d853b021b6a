import { notFound } from '../../protocol/errors.ts';
import { oneLine } from '../../text/printable.ts';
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
