import { randomInt } from 'node:crypto';
import { sha256 } from '../../files/hash.ts';
import { notFound } from '../../protocol/errors.ts';
import { pages } from '../../protocol/pages.ts';
import type { tokenRoutes } from '../../protocol/tokens.ts';
import { actingAs, recordAudit } from '../audit/record.ts';
import { minute, now } from '../clock.ts';
import type { Services, Feature } from '../feature.ts';
import { RateLimit } from '../http/rate-limit.ts';
import { findMember } from '../members/members.ts';
import { newSecret } from '../secret.ts';
import { issueToken, requireLasting, requireTokenRoom } from './tokens.ts';

/** No vowels, so no words; and nothing that looks like a digit. */
const letters = 'BCDFGHJKLMNPQRSTVWXZ';

type DeviceRoutes = Pick<typeof tokenRoutes, `${'start' | 'poll' | 'get' | 'decide' | 'follow'}DeviceLogin`>;

export function deviceLoginHandlers({ db, database, url }: Services): Feature<DeviceRoutes>['handlers'] {
  const starts = new RateLimit(60, 10 * minute);
  const guesses = new RateLimit(20, 10 * minute);

  async function requireWaiting(memberId: string, typed: string) {
    guesses.take(memberId);
    const login = await db
      .selectFrom('deviceLogins')
      .select(['userCode', 'name', 'address', 'createdAt'])
      .where('userCode', '=', spell(typed))
      .where('status', '=', 'pending')
      .where('expiresAt', '>', now())
      .executeTakeFirst();
    if (!login) throw notFound('login waiting with that code');
    guesses.refund(memberId);
    return login;
  }

  return {
    async startDeviceLogin({ actor: { address = '' }, body: { name } }) {
      starts.take(address);
      const { secret, hash } = newSecret();
      const userCode = spell(Array.from({ length: 8 }, () => letters[randomInt(letters.length)]).join(''));
      const expiresAt = now(10 * minute);
      await db
        .insertInto('deviceLogins')
        .values({ hash, userCode, name, address, status: 'pending', createdAt: now(), expiresAt })
        .execute();
      return { deviceCode: secret, userCode, url: url + pages.device(userCode), expiresAt, intervalSeconds: 1 };
    },

    async pollDeviceLogin({ actor, body }) {
      const hash = sha256(body.deviceCode);
      const login = await db.selectFrom('deviceLogins').selectAll().where('hash', '=', hash).executeTakeFirst();
      if (!login || login.expiresAt <= now() || login.status === 'collected') return { status: 'expired' };
      if (login.status !== 'approved') return { status: login.status };
      return db.transaction().execute(async (tx) => {
        const taken = await tx
          .updateTable('deviceLogins')
          .set({ status: 'collected' })
          .where('hash', '=', hash)
          .where('status', '=', 'approved')
          .returning('userId')
          .executeTakeFirst();
        const member = taken && (await findMember(tx, 'id', taken.userId!));
        if (!member) return { status: 'expired' };
        await requireTokenRoom(database, tx, member.id);
        const { token } = await issueToken(tx, actingAs(member, actor), member, login);
        return { status: 'approved', token, member };
      });
    },

    getDeviceLogin: ({ caller, params }) => requireWaiting(caller.id, params.userCode),

    async followDeviceLogin({ caller, params }) {
      const login = await db
        .selectFrom('deviceLogins')
        .select(['status', 'expiresAt'])
        .where('userCode', '=', spell(params.userCode))
        .where('userId', '=', caller.id)
        .executeTakeFirst();
      const hasLapsed = !login || (login.status === 'approved' && login.expiresAt <= now());
      return { status: hasLapsed || login.status === 'pending' ? 'expired' : login.status };
    },

    async decideDeviceLogin({ caller, actor, params, body: { approve } }) {
      if (approve) await requireLasting(db, caller);
      const { userCode, name, address } = await requireWaiting(caller.id, params.userCode);
      await db.transaction().execute(async (tx) => {
        // Here too, while the person is at the page and the login can still wait for room.
        if (approve) await requireTokenRoom(database, tx, caller.id);
        const { numUpdatedRows } = await tx
          .updateTable('deviceLogins')
          .set({ status: approve ? 'approved' : 'denied', userId: caller.id })
          .where('userCode', '=', userCode)
          .where('status', '=', 'pending')
          .executeTakeFirstOrThrow();
        if (!numUpdatedRows) throw notFound('login waiting with that code');
        await recordAudit(tx, actor, {
          action: `device.${approve ? 'approve' : 'deny'}`,
          target: name,
          details: { address },
        });
      });
    },
  };
}

/** @example spell('bcdf ghjk') // 'BCDF-GHJK' */
function spell(typed: string): string {
  return typed
    .toUpperCase()
    .replace(/[^A-Z]/g, '')
    .replace(/^.{4}/, '$&-');
}
