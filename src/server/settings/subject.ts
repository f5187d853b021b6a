import { hasCode } from '../../error.ts';
import { ApiError } from '../../protocol/errors.ts';
import type { settingRoutes } from '../../protocol/settings.ts';
import { recordAudit } from '../audit/record.ts';
import { now } from '../clock.ts';
import type { Services, Subject } from '../subject.ts';
import { policyWarnings } from './policy-warnings.ts';
import { readSetting, writeSetting } from './settings.ts';

export function settingSubject({ db }: Services): Subject<typeof settingRoutes> {
  return {
    handlers: {
      async getPolicy() {
        const stored = await readSetting(db, 'policy');
        return {
          policy: { ...stored?.policy },
          updatedAt: stored?.updatedAt ?? null,
          warnings: policyWarnings(stored?.policy),
        };
      },

      async setPolicy({ actor, body }) {
        const stored = { policy: { ...(await checkPolicy(body.policy)) }, updatedAt: now() };
        await db.transaction().execute(async (tx) => {
          await writeSetting(tx, 'policy', stored);
          await recordAudit(tx, actor, { action: 'policy.set', target: 'team policy', details: stored.policy });
        });
        return { ...stored, warnings: policyWarnings(stored.policy) };
      },

      updateSettings: ({ actor, body }) =>
        db.transaction().execute(async (tx) => {
          await writeSetting(tx, 'publicDirectory', body.publicDirectory);
          await recordAudit(tx, actor, { action: 'settings.update', target: 'directory', details: body });
        }),
    },
  };
}

async function checkPolicy(policy: string | object) {
  const { parsePolicy } = await import('../../policy/parse-policy.ts');
  try {
    return parsePolicy('policy', typeof policy === 'string' ? policy.replace(/^\ufeff/, '') : JSON.stringify(policy));
  } catch (error) {
    throw hasCode(error, 'invalid_settings') ? new ApiError(422, 'invalid_policy', error.message) : error;
  }
}
