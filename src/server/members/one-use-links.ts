import { randomUUID } from 'node:crypto';
import { sha256 } from '../../files/hash.ts';
import { ApiError } from '../../protocol/errors.ts';
import { pages } from '../../protocol/pages.ts';
import { day, now } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';
import { newSecret } from '../secret.ts';
import { hasAdmin } from './members.ts';

export type OneUseLink = Tables['links'];

/** A one-use link that lasts a week and replaces any other for its address. Only its hash is kept. */
export async function createLink(
  db: Queries,
  serverUrl: string,
  fields: Pick<OneUseLink, 'kind' | 'email' | 'role' | 'createdBy'>,
): Promise<OneUseLink & { url: string }> {
  const { secret, hash } = newSecret();
  const link = { ...fields, id: randomUUID(), hash, createdAt: now(), expiresAt: now(7 * day) };
  if (link.email) await db.deleteFrom('links').where('email', '=', link.email).execute();
  await db.insertInto('links').values(link).execute();
  return { ...link, url: serverUrl + pages.join(secret) };
}

/** `null` if there is an admin. Each start makes its own, and the first to be used voids the rest. */
export async function firstAdminLink(db: Queries, serverUrl: string): Promise<string | null> {
  if (await hasAdmin(db)) return null;
  return (await createLink(db, serverUrl, { kind: 'first-admin', email: null, role: 'admin', createdBy: null })).url;
}

export function openLinks(db: Queries) {
  return db.selectFrom('links').selectAll('links').where('links.expiresAt', '>', now());
}

export async function requireLink(db: Queries, token: string): Promise<OneUseLink> {
  const link = await openLinks(db).where('hash', '=', sha256(token)).executeTakeFirst();
  if (link && (link.kind !== 'first-admin' || !(await hasAdmin(db)))) return link;
  throw new ApiError(410, 'link_expired', 'this link has been used, has expired or was withdrawn', {
    hint: 'ask an admin for a new one',
  });
}
