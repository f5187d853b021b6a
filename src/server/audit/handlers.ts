import type { auditRoutes } from '../../protocol/audit.ts';
import { readPage } from '../database/read-page.ts';
import type { Services, Feature } from '../feature.ts';
import { findMember } from '../members/members.ts';

export function auditFeature({ db, database }: Services): Feature<typeof auditRoutes> {
  return {
    handlers: {
      async listAudit({ query: { action, actor, target, projectId, ...paging } }) {
        const wanted = await database.matching('audit', [
          ['target', target],
          [actor && (await findMember(db, 'id', actor)) ? 'actorId' : 'actorName', actor],
          ['projectId', projectId],
          [action?.includes('.') ? 'action' : 'subject', action],
        ]);
        const entries = db
          .selectFrom('audit')
          .select(['id', 'at', 'actorId', 'actorName', 'action', 'target', 'projectId', 'address', 'details'])
          .where(wanted);
        const newestFirst = { by: { id: 'integer' }, descending: true } as const;
        return readPage(entries, paging, newestFirst, ({ actorId, actorName, details, ...entry }) => ({
          ...entry,
          actor: { id: actorId, name: actorName },
          details: JSON.parse(details) as Record<string, unknown>,
        }));
      },
    },
  };
}
