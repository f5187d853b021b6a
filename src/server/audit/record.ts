import { isDeepStrictEqual } from 'node:util';
import type { AuditEntry } from '../../protocol/audit.ts';
import { now } from '../clock.ts';
import type { Queries } from '../database/database.ts';
import { queueWebhooks } from '../webhooks/queue.ts';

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
  /** The values that an edit found and those that it left. Only the keys that differ are kept. */
  edit?: { before: object; after: object };
}

/**
 * Every entry is written here. Pass the transaction that makes the change, so that the two are kept or lost together.
 *
 * @example await recordAudit(tx, actor, { action: 'token.revoke', target: token.name });
 */
export async function recordAudit(tx: Queries, actor: Actor, change: AuditedChange): Promise<void> {
  const { details = {}, edit, ...rest } = change;
  const by = { actorId: actor.id, actorName: actor.name, address: actor.address };
  await tx
    .insertInto('audit')
    .values({
      at: now(),
      ...by,
      ...rest,
      subject: change.action.split('.')[0]!,
      details: JSON.stringify(details),
      changes: edit && JSON.stringify(differencesOf(edit.before, edit.after)),
    })
    .execute();
  await queueWebhooks(tx, { actor: actor.name, action: change.action, target: change.target, details });
}

/** The member who turned out to be behind a request that came without a credential. */
export function actingAs(member: { id: string; email: string }, { address }: Pick<Actor, 'address'> = {}): Actor {
  return { id: member.id, name: member.email, address };
}

function differencesOf(before: object, after: object): AuditEntry['changes'] {
  const [old, current] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const pairs = [...new Set([...old.keys(), ...current.keys()])].map(
    (key) => [key, { before: old.get(key) ?? null, after: current.get(key) ?? null }] as const,
  );
  return Object.fromEntries(pairs.filter(([, pair]) => !isDeepStrictEqual(pair.before, pair.after)));
}
