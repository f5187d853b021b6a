import { randomUUID } from 'node:crypto';
import { sha256 } from '../../files/hash.ts';
import { ApiError, notFound } from '../../protocol/errors.ts';
import type { Member } from '../../protocol/members.ts';
import type { Token } from '../../protocol/tokens.ts';
import { count } from '../../text/wording.ts';
import { recordAudit, type Actor } from '../audit/record.ts';
import { day, minute, now } from '../clock.ts';
import { type Database, type Queries, type Transaction, isDiskFull } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';
import type { Caller } from '../feature.ts';
import { toMember } from '../members/members.ts';
import { newSecret } from '../secret.ts';

const mostTokens = 1000;

export async function issueToken(
  tx: Transaction,
  actor: Actor,
  owner: Member,
  { name, expiresInDays }: { name: string; expiresInDays?: number },
): Promise<Token & { token: string }> {
  const { secret, hash } = newSecret('smt_');
  const row = {
    id: randomUUID(),
    hash,
    prefix: secret.slice(0, 10),
    name,
    userId: owner.id,
    createdAt: now(),
    lastUsedAt: null,
    expiresAt: expiresInDays ? now(expiresInDays * day) : null,
  };
  await tx.insertInto('tokens').values(row).execute();
  await recordAudit(tx, actor, { action: 'token.create', target: name, details: { id: row.id, owner: owner.email } });
  return { ...toToken({ ...row, ownerName: owner.name }), token: secret };
}

/** Refuses one more token, unless dropping the member's expired ones makes room. `admin create` does not ask. */
export async function requireTokenRoom(database: Database, tx: Transaction, userId: string): Promise<void> {
  await database.lock(tx, `tokens/${userId}`);
  const own = tx.selectFrom('tokens').select('id').where('userId', '=', userId);
  const isFull = async () =>
    (await own
      .limit(1)
      .offset(mostTokens - 1)
      .executeTakeFirst()) !== undefined;
  if (!(await isFull())) return;
  await tx.deleteFrom('tokens').where('userId', '=', userId).where('expiresAt', '<=', now()).execute();
  if (!(await isFull())) return;
  throw new ApiError(409, 'too_many', `a member may have ${count(mostTokens, 'API token')}`, {
    hint: 'revoke some on the Tokens page',
  });
}

/** Otherwise whoever holds a token that expires could trade it for one that does not. */
export async function requireLasting(db: Queries, { tokenId }: Caller): Promise<void> {
  const token =
    tokenId && (await db.selectFrom('tokens').select('expiresAt').where('id', '=', tokenId).executeTakeFirst());
  if (!token || !token.expiresAt) return;
  throw new ApiError(403, 'forbidden', 'a token that expires cannot make other tokens', { hint: 'use the web pages' });
}

/** To a member who is no admin, another's token does not exist. */
export function revokeToken(db: Queries, actor: Actor, caller: Caller, id: string): Promise<void> {
  return db.transaction().execute(async (tx) => {
    let token = tx.deleteFrom('tokens').where('id', '=', id);
    if (caller.role !== 'admin') token = token.where('userId', '=', caller.id);
    const revoked = await token.returning('name').executeTakeFirst();
    if (!revoked) throw notFound('such token');
    await recordAudit(tx, actor, { action: 'token.revoke', target: revoked.name, details: { id } });
  });
}

/** Also the logins that the member has approved and that have yet to collect theirs. */
export async function revokeAllTokens(tx: Transaction, actor: Actor, userId: string): Promise<void> {
  await tx.deleteFrom('deviceLogins').where('userId', '=', userId).execute();
  const revoked = await tx.deleteFrom('tokens').where('userId', '=', userId).returning(['id', 'name']).execute();
  for (const { id, name } of revoked)
    await recordAudit(tx, actor, { action: 'token.revoke', target: name, details: { id } });
}

export async function callerWithToken(db: Queries, token: string): Promise<Caller | undefined> {
  const row = await db
    .selectFrom('tokens')
    .innerJoin('users', 'users.id', 'tokens.userId')
    .selectAll('users')
    .select(['tokens.id as tokenId', 'lastUsedAt', 'expiresAt'])
    .where('hash', '=', sha256(token))
    .executeTakeFirst();
  if (!row || row.disabled || (row.expiresAt && row.expiresAt <= now())) return undefined;
  // Seldom, so that reading does not become writing. On a full disk, policy and revocations must still get out.
  if ((row.lastUsedAt ?? '') < now(-10 * minute))
    await db
      .updateTable('tokens')
      .set({ lastUsedAt: now() })
      .where('id', '=', row.tokenId)
      .execute()
      .catch((error: unknown) => isDiskFull(error) || Promise.reject(error));
  return { ...toMember(row), tokenId: row.tokenId, sessionId: null };
}

export function toToken(row: Tables['tokens'] & { ownerName: string }): Token {
  const { id, name, prefix, createdAt, lastUsedAt, expiresAt } = row;
  return { id, name, prefix, owner: { id: row.userId, name: row.ownerName }, createdAt, lastUsedAt, expiresAt };
}
