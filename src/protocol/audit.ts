import * as z from 'zod/mini';
import { typedText, time } from './fields.ts';
import { page, paging } from './paging.ts';
import { defineRoutes } from './route.ts';

const auditEntrySchema = z.object({
  id: z.int(),
  at: time,
  /** A member's id and email; or no id and a word such as `server` or `command line`. */
  actor: z.object({ id: z.nullable(z.string()), name: z.string() }),
  /** `subject.verb`, such as `directory.approve`. */
  action: z.string(),
  /** What was changed, as people name it: `pdf@3`, an email address. */
  target: z.string(),
  projectId: z.nullable(z.string()),
  address: z.nullable(z.string()),
  details: z.record(z.string(), z.unknown()),
});

const filter = z.optional(typedText(300));

export const auditRoutes = defineRoutes({
  /** `action` is a whole action or just its subject; `actor` is an id or a name. */
  listAudit: {
    method: 'GET',
    path: '/api/v1/audit',
    access: 'admin',
    summary: 'List every change, newest first',
    query: z.object({ ...paging, action: filter, actor: filter, target: filter, projectId: filter }),
    response: page(auditEntrySchema),
  },
});
