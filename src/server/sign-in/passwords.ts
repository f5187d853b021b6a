import { randomUUID } from 'node:crypto';
import { now } from '../clock.ts';
import type { Queries, Transaction } from '../database/database.ts';

/** What better-auth calls the identity that holds a password. */
const providerId = 'credential';

export async function hashPassword(password: string): Promise<string> {
  return (await import('better-auth/crypto')).hashPassword(password);
}

/** The hash of a member's password, if they have one. */
export async function storedPassword(db: Queries, userId: string): Promise<string | undefined> {
  const identity = await db
    .selectFrom('identities')
    .select('password')
    .where('userId', '=', userId)
    .where('providerId', '=', providerId)
    .executeTakeFirst();
  return identity?.password ?? undefined;
}

/** It takes as long without a hash, so that the time does not tell who is a member. */
export async function matchesHash(password: string, hash: string | undefined): Promise<boolean> {
  if (hash) return (await import('better-auth/crypto')).verifyPassword({ hash, password });
  await hashPassword(password);
  return false;
}

/** Also ends the member's sessions, but for the one named. */
export async function storePassword(
  tx: Transaction,
  userId: string,
  hash: string,
  keptSessionId?: string | null,
): Promise<void> {
  const change = { password: hash, updatedAt: now() };
  await tx
    .insertInto('identities')
    .values({ id: randomUUID(), userId, providerId, accountId: userId, createdAt: now(), ...change })
    .onConflict((conflict) => conflict.columns(['providerId', 'accountId']).doUpdateSet(change))
    .execute();
  await tx
    .deleteFrom('sessions')
    .where('userId', '=', userId)
    .where('id', '!=', keptSessionId ?? '')
    .execute();
}
