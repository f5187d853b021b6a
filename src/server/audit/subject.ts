import { sql } from 'kysely';
import type { auditRoutes } from '../../protocol/audit.ts';
import { readPage } from '../database/read-page.ts';
import type { Services, Subject } from '../subject.ts';

export function auditSubject({ db }: Services): Subject<typeof auditRoutes> {
  return {
    handlers: {
      listAudit({ query: { action, actor, target, projectId, ...paging } }) {
        let entries = db.selectFrom('audit').selectAll();
        if (action?.includes('.')) entries = entries.where('action', '=', action);
        else if (action) entries = entries.where(sql`substr(action, 1, ${action.length + 1})`, '=', `${action}.`);
        if (actor) entries = entries.where((is) => is('actorId', '=', actor).or('actorName', '=', actor));
        if (target) entries = entries.where('target', '=', target);
        if (projectId) entries = entries.where('projectId', '=', projectId);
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
