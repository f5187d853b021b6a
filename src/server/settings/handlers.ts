import { policyWarnings } from '../../policy/warnings.ts';
import { ApiError, staleChange } from '../../protocol/errors.ts';
import type { settingRoutes } from '../../protocol/settings.ts';
import { recordAudit } from '../audit/record.ts';
import { underLock } from '../database/database.ts';
import type { Services, Feature } from '../feature.ts';
import { policyForClient, unenforcedWarnings } from './old-clients.ts';
import { readSetting, writeSetting } from './settings.ts';

export function settingFeature({ db, database }: Services): Feature<typeof settingRoutes> {
  return {
    handlers: {
      async getPolicy({ caller, request }) {
        const { policy = {}, updatedAt = null } = (await readSetting(db, 'policy')) ?? {};
        return {
          policy: await policyForClient(db, caller, request, policy),
          updatedAt,
          inventory: (await readSetting(db, 'inventory'))?.enabled || undefined,
          warnings: [
            ...policyWarnings(policy),
            ...(caller.role === 'admin' ? await unenforcedWarnings(db, policy) : []),
          ],
        };
      },

      async setPolicy({ caller, actor, body }) {
        const policy = { ...(await import('./check-policy.ts')).checkPolicy(body.policy) };
        return underLock(database, 'policy', async (tx) => {
          const {
            policy: before = {},
            updatedAt: last = null,
            updatedBy = caller.id,
          } = (await readSetting(tx, 'policy')) ?? {};
          if (body.updatedAt !== undefined && body.updatedAt !== last) throw staleChange('the policy');
          if (body.updatedAt === undefined && updatedBy !== caller.id)
            throw new ApiError(409, 'stale', 'another admin saved the policy last, so nothing was saved', {
              hint: 'read it, and pass its updatedAt with your change',
            });
          // The time is also the policy's version, so no two saves may share one.
          const updatedAt = new Date(Math.max(Date.now(), last ? Date.parse(last) + 1 : 0)).toISOString();
          await writeSetting(tx, 'policy', { policy, updatedAt, updatedBy: caller.id });
          await recordAudit(tx, actor, {
            action: 'policy.set',
            target: 'team policy',
            details: policy,
            edit: { before, after: policy },
          });
          return {
            policy,
            updatedAt,
            warnings: [...policyWarnings(policy), ...(await unenforcedWarnings(tx, policy))],
          };
        });
      },

      updateSettings: ({ actor, body }) =>
        db.transaction().execute(async (tx) => {
          const before = { publicDirectory: (await readSetting(tx, 'publicDirectory')) ?? false };
          await writeSetting(tx, 'publicDirectory', body.publicDirectory);
          await recordAudit(tx, actor, {
            action: 'settings.update',
            target: 'directory',
            details: body,
            edit: { before, after: body },
          });
        }),
    },
  };
}
