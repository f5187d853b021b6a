import { ApiError } from '../../protocol/errors.ts';
import type { retentionRoutes } from '../../protocol/retention.ts';
import { recordAudit } from '../audit/record.ts';
import { inRounds } from '../background.ts';
import { minute } from '../clock.ts';
import { underLock } from '../database/database.ts';
import type { Feature, Services } from '../feature.ts';
import { writeSetting } from '../settings/settings.ts';
import { countExpired, prune } from './prune.ts';
import { auditExportFolder, readRetention } from './settings.ts';

export function retentionFeature(services: Services): Feature<typeof retentionRoutes> {
  const { db, database, background } = services;
  const pruneNow = inRounds(() => prune(services));
  const folder = auditExportFolder(services);
  return {
    handlers: {
      getRetention: async () => ({ ...(await readRetention(db)), auditExportFolder: folder }),

      previewRetention: async ({ body }) => countExpired(db, { ...(await readRetention(db)), ...body }),

      async setRetention({ actor, body }) {
        if (body.auditDays && !folder)
          throw new ApiError(409, 'no_export_folder', 'the audit log has no folder to be exported to', {
            hint: 'start every replica with SKILLMOAT_AUDIT_EXPORT_DIR set to a folder that lasts',
          });
        const retention = await underLock(database, 'retention', async (tx) => {
          const changed = { ...(await readRetention(tx)), ...body };
          await writeSetting(tx, 'retention', changed);
          await recordAudit(tx, actor, { action: 'settings.update', target: 'retention', details: body });
          return changed;
        });
        background.start('pruning', pruneNow());
        return { ...retention, auditExportFolder: folder };
      },
    },
    chores: [{ name: 'prune', everyMs: 60 * minute, run: pruneNow }],
  };
}
