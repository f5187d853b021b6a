import { randomUUID } from 'node:crypto';
import { now } from '../clock.ts';
import type { Queries, Transaction } from '../database/database.ts';

/** What better-auth calls the identity that holds a password. */
const providerId = 'credential';

export async function hashPassword(password: string): Promise<string> {
  return (await import('better-auth/crypto')).hashPassword(password);
}

export async function isPasswordOf(db: Queries, userId: string, password: string): Promise<boolean> {
  const identity = await db
    .selectFrom('identities')
    .select('password')
    .where('userId', '=', userId)
    .where('providerId', '=', providerId)
    .executeTakeFirst();
  const hash = identity?.password;
  return Boolean(hash && (await (await import('better-auth/crypto')).verifyPassword({ hash, password })));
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
