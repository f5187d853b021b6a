import * as z from 'zod/mini';
import { instant, typedText, time } from './fields.ts';
import { page, paging } from './paging.ts';
import { csvType, defineRoutes } from './route.ts';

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
  /** For an edit, each value that it changed. `null` is for one that was not set. */
  changes: z.record(z.string(), z.object({ before: z.unknown(), after: z.unknown() })),
});
export type AuditEntry = z.output<typeof auditEntrySchema>;

const filter = z.optional(typedText(300));

/**
 * `action`, `actor` and `target` take a whole value, or else any part of one in any case. `action` also takes a
 * subject, `actor` a member's id, and `target` a skill's name for all its versions.
 */
const filtersSchema = z.object({
  action: filter,
  actor: filter,
  target: filter,
  projectId: filter,
  since: instant,
  before: instant,
});
export type AuditFilters = z.output<typeof filtersSchema>;

export const auditRoutes = defineRoutes({
  listAudit: {
    method: 'GET',
    path: '/api/v1/audit',
    access: 'admin',
    summary: 'List every change, newest first',
    query: z.extend(filtersSchema, paging),
    response: page(auditEntrySchema),
  },
  exportAuditCsv: {
    method: 'GET',
    path: '/api/v1/audit/export.csv',
    access: 'admin',
    summary: 'Download the entries that pass the filters, for a spreadsheet',
    query: filtersSchema,
    response: { bytes: csvType },
  },
  exportAuditLines: {
    method: 'GET',
    path: '/api/v1/audit/export.jsonl',
    access: 'admin',
    summary: 'Download the entries that pass the filters, one JSON object a line',
    query: filtersSchema,
    response: { bytes: 'application/x-ndjson' },
  },
});
