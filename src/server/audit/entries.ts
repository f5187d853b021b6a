import { sql, type Expression, type Selectable } from 'kysely';
import type { AuditEntry, AuditFilters } from '../../protocol/audit.ts';
import type { Page, Paging } from '../../protocol/paging.ts';
import type { Queries } from '../database/database.ts';
import { readPage } from '../database/read-page.ts';
import type { Tables } from '../database/tables.ts';
import { hasValue, holding, valuesMeant } from '../database/typed-filters.ts';
import { findMember } from '../members/members.ts';
import type { Store } from '../store.ts';

/** Works out what the filters mean, and returns a function that reads a page of the entries that pass them, newest first. */
export async function auditReader(
  { db, database }: Store,
  { action, actor, target, projectId, since, before }: AuditFilters,
): Promise<(paging: Paging) => Promise<Page<AuditEntry>>> {
  const targets = target === undefined ? undefined : await targetsNamed(db, target);
  const isMemberId = actor && (await findMember(db, 'id', actor));
  const isSubject = action && (await hasValue(db, 'audit', 'subject', action.toLowerCase()));
  const wanted = await database.matching('audit', [
    ['target', targets],
    isMemberId ? ['actorId', actor] : ['actorName', actor && (await valuesMeant(db, 'audit', 'actorName', actor))],
    ['projectId', projectId],
    isSubject
      ? ['subject', action.toLowerCase()]
      : ['action', action && (await valuesMeant(db, 'audit', 'action', action))],
  ]);
  let entries = db.selectFrom('audit').selectAll().where(wanted);
  if (target && !targets) entries = entries.where(holding('target', target));
  const span = since || before ? await spanOf(db, since, before) : undefined;
  if (span) entries = entries.where(span.holds).where('id', '>=', span.first);
  return (paging) => {
    // A cursor is the tighter bound, and SQLite seeks by only one.
    const page = span && paging.cursor === undefined ? entries.where('id', '<=', span.last) : entries;
    return readPage(page, paging, { by: { id: 'integer' }, descending: true }, toAuditEntry);
  };
}

/**
 * The ids between which a period's entries lie, and the condition that an entry is in it. That is hidden from the index
 * of times, through which every page would sort the whole period again.
 */
async function spanOf(db: Queries, since: string | undefined, before: string | undefined) {
  const within = (at: Expression<string>) =>
    sql<boolean>`${sql.join(
      [
        ...(since ? [sql`${at} >= ${new Date(since).toISOString()}`] : []),
        ...(before ? [sql`${at} < ${new Date(before).toISOString()}`] : []),
      ],
      sql` and `,
    )}`;
  const { first, last } = await db
    .selectFrom('audit')
    .select(({ fn }) => [fn.min<number | null>('id').as('first'), fn.max<number | null>('id').as('last')])
    .where(within(sql.ref('at')))
    .executeTakeFirstOrThrow();
  return { first: first ?? 1, last: last ?? 0, holds: within(sql`(${sql.ref('at')} || '')`) };
}

function toAuditEntry(row: Selectable<Tables['audit']>): AuditEntry {
  const { id, at, actorId, actorName, action, target, projectId, address } = row;
  return {
    id,
    at,
    actor: { id: actorId, name: actorName },
    action,
    target,
    projectId,
    address,
    details: JSON.parse(row.details) as AuditEntry['details'],
    changes: JSON.parse(row.changes ?? '{}') as AuditEntry['changes'],
  };
}

const mostVersions = 1000;

/** The target of exactly this name and its versions, such as `pdf` and `pdf@3`; `undefined` if there is no such target. */
async function targetsNamed(db: Queries, name: string): Promise<string[] | undefined> {
  if (!(await hasValue(db, 'audit', 'target', name))) return undefined;
  const versions = await db
    .selectFrom('audit')
    .select('target')
    .distinct()
    .where('target', '>', `${name}@0`)
    .where('target', '<', `${name}@A`)
    .limit(mostVersions)
    .execute();
  return [name, ...versions.map(({ target }) => target).filter((target) => target.startsWith(`${name}@`))];
}
