import { randomUUID } from 'node:crypto';
import { notFound } from '../../protocol/errors.ts';
import type { Member, TeamRole } from '../../protocol/members.ts';
import { now } from '../clock.ts';
import { type Queries, type Transaction, underLock } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';
import type { Store } from '../store.ts';

export function toMember({ id, email, name, role, disabled, createdAt }: Tables['users']): Member {
  return { id, email, name, role, disabled: disabled === 1, createdAt };
}

export async function findMember(db: Queries, by: 'id' | 'email', value: string): Promise<Member | undefined> {
  const row = await db.selectFrom('users').selectAll().where(by, '=', value).executeTakeFirst();
  return row && toMember(row);
}

export async function requireMember(db: Queries, id: string): Promise<Member> {
  const member = await findMember(db, 'id', id);
  if (!member) throw notFound('such member');
  return member;
}

/** Whether anyone can manage the server. */
export async function hasAdmin(db: Queries): Promise<boolean> {
  const admins = db.selectFrom('users').select('id').where('role', '=', 'admin').where('disabled', '=', 0);
  return (await admins.limit(1).executeTakeFirst()) !== undefined;
}

/** A transaction that no other change to who is in the team runs beside. */
export function changeTeam<T>(
  { database }: Pick<Store, 'database'>,
  change: (tx: Transaction) => Promise<T>,
): Promise<T> {
  return underLock(database, 'team', change);
}

/** The address counts as verified, because an admin named it. Links that would have let it join are void. */
export async function addMember(
  tx: Transaction,
  { email, name, role }: { email: string; name?: string; role: TeamRole },
): Promise<Member> {
  const row = await tx
    .insertInto('users')
    .values({
      id: randomUUID(),
      email,
      name: name ?? email.split('@')[0]!,
      emailVerified: 1,
      role,
      disabled: 0,
      createdAt: now(),
      updatedAt: now(),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  await tx
    .deleteFrom('links')
    .where((is) => is('email', '=', email).or('kind', '=', 'first-admin'))
    .execute();
  return toMember(row);
}
