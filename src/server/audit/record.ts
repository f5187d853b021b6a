import { now } from '../clock.ts';
import type { Queries } from '../database/database.ts';

/** A member's id and email; or no id and a word such as `server`. */
export interface Actor {
  id: string | null;
  name: string;
  address?: string;
}

export const theServer: Actor = { id: null, name: 'server' };

export interface AuditedChange {
  action: `${string}.${string}`;
  target: string;
  projectId?: string;
  /** Admins read these: no secret and no private content. */
  details?: Record<string, unknown>;
}

/**
 * Pass the transaction that makes the change, so that the two are kept or lost together.
 *
 * @example await recordAudit(tx, actor, { action: 'token.revoke', target: token.name });
 */
export async function recordAudit(tx: Queries, actor: Actor, change: AuditedChange): Promise<void> {
  const { details = {}, ...rest } = change;
  const by = { actorId: actor.id, actorName: actor.name, address: actor.address };
  await tx
    .insertInto('audit')
    .values({ at: now(), ...by, ...rest, subject: change.action.split('.')[0]!, details: JSON.stringify(details) })
    .execute();
}

/** The member who turned out to be behind a request that came without a credential. */
export function actingAs(member: { id: string; email: string }, { address }: Pick<Actor, 'address'> = {}): Actor {
  return { id: member.id, name: member.email, address };
}
