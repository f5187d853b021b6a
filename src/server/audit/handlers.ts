import { eachItem } from '../../protocol/all-pages.ts';
import type { AuditEntry, AuditFilters, auditRoutes } from '../../protocol/audit.ts';
import type { Services, Feature } from '../feature.ts';
import { csvLines, type CsvColumns } from '../http/csv.ts';
import { auditReader } from './entries.ts';
import { recordAudit, type Actor } from './record.ts';

const columns: CsvColumns<AuditEntry> = {
  id: ({ id }) => id,
  at: ({ at }) => at,
  actor: ({ actor }) => actor.name,
  actorId: ({ actor }) => actor.id,
  action: ({ action }) => action,
  target: ({ target }) => target,
  projectId: ({ projectId }) => projectId,
  address: ({ address }) => address,
  details: ({ details }) => JSON.stringify(details),
  changes: ({ changes }) => JSON.stringify(changes),
};

export function auditFeature(services: Services): Feature<typeof auditRoutes> {
  async function startExport(
    format: 'csv' | 'jsonl',
    { actor, query, headers }: { actor: Actor; query: AuditFilters; headers: Headers },
  ) {
    await recordAudit(services.db, actor, { action: 'audit.export', target: format, details: query });
    headers.set('content-disposition', `attachment; filename="audit-log.${format}"`);
    return eachItem(await auditReader(services, query));
  }

  return {
    handlers: {
      listAudit: async ({ query }) => (await auditReader(services, query))(query),
      exportAuditCsv: async (call) => csvLines(columns, await startExport('csv', call)),
      exportAuditLines: async (call) => linesOf(await startExport('jsonl', call)),
    },
  };
}

async function* linesOf(entries: AsyncIterable<AuditEntry>): AsyncGenerator<string> {
  for await (const entry of entries) yield `${JSON.stringify(entry)}\n`;
}
