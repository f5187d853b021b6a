import { packageVersion } from '../../package.ts';
import { ApiError } from '../../protocol/errors.ts';
import type { Member } from '../../protocol/members.ts';
import type { signInRoutes } from '../../protocol/sign-in.ts';
import { actingAs, recordAudit, type Actor } from '../audit/record.ts';
import { minute, now } from '../clock.ts';
import type { Services, Feature } from '../feature.ts';
import { RateLimit } from '../http/rate-limit.ts';
import { addMember, changeTeam, findMember, hasAdmin } from '../members/members.ts';
import { requireLink } from '../members/one-use-links.ts';
import { projectsOf } from '../members/project-roles.ts';
import { readSetting } from '../settings/settings.ts';
import { revokeAllTokens, revokeToken } from '../tokens/tokens.ts';
import { failureRecorder } from './failed-sign-ins.ts';
import { hashPassword, matchesHash, storedPassword, storePassword } from './passwords.ts';
import { passCookies, singleSignOnHandlers } from './single-sign-on.ts';

export function signInFeature(services: Services): Feature<typeof signInRoutes> {
  const { db, sessions, url } = services;
  const version = packageVersion();
  // By address too, so that a stranger's wrong guesses do not lock a member out.
  const failuresByMember = new RateLimit(10, 10 * minute);
  const failuresByAddress = new RateLimit(100, 10 * minute);
  const recordFailure = failureRecorder(db);

  async function startSession(member: Member, actor: Actor, headers: Headers): Promise<Member> {
    const response = await (await sessions.auth()).api.startSession({ body: { userId: member.id }, asResponse: true });
    if (!response.ok) throw wrongPassword();
    await recordAudit(db, actingAs(member, actor), {
      action: 'session.start',
      target: member.email,
      details: { by: 'password' },
    });
    passCookies(response, headers);
    return member;
  }

  /** The active member whose password this is. A failure is counted and recorded. */
  async function memberWith(email: string, password: string, actor: Actor): Promise<Member | undefined> {
    const { address = '' } = actor;
    const member = await findMember(db, 'email', email);
    const hash = await storedPassword(db, member?.id ?? '');
    // Guesses count against one password, so a new one starts afresh, on every replica.
    const guessed = `${address} ${email} ${hash}`;
    failuresByMember.take(guessed);
    failuresByAddress.take(address);
    const isRight = await matchesHash(password, hash);
    if (isRight && !member?.disabled) {
      failuresByMember.refund(guessed);
      failuresByAddress.refund(address);
      return member;
    }
    const reason = isRight ? 'disabled' : member ? 'wrong_password' : 'not_invited';
    await recordFailure(actor, { email, by: 'password', reason });
    return undefined;
  }

  return {
    handlers: {
      getSite: async () => ({
        url,
        version,
        needsAdmin: !(await hasAdmin(db)),
        publicDirectory: (await readSetting(db, 'publicDirectory')) ?? false,
        singleSignOn: sessions.provider?.name ?? null,
      }),

      async getMe({ caller }) {
        const { sessionId: _, ...me } = caller;
        return { ...me, projects: await projectsOf(db, me) };
      },

      async signIn({ actor, body: { email, password }, headers }) {
        const member = await memberWith(email, password, actor);
        if (!member) throw wrongPassword();
        return startSession(member, actor, headers);
      },

      async signOut({ caller, actor, request, headers }) {
        if (caller.tokenId) return revokeToken(db, actor, caller, caller.tokenId);
        passCookies(await (await sessions.auth()).api.signOut({ headers: request.headers, asResponse: true }), headers);
        await recordAudit(db, actor, { action: 'session.end', target: caller.email });
      },

      async changePassword({ caller, actor, body }) {
        if (!(await memberWith(caller.email, body.current, actor)))
          throw new ApiError(400, 'wrong_password', 'the current password is wrong');
        const hash = await hashPassword(body.password);
        await db.transaction().execute(async (tx) => {
          await storePassword(tx, caller.id, hash, caller.sessionId);
          // A link that was printed earlier would still replace the new password.
          await tx.deleteFrom('links').where('email', '=', caller.email).execute();
          await recordAudit(tx, actor, { action: 'member.set-password', target: caller.email });
          if (body.revokeTokens) await revokeAllTokens(tx, actor, caller.id);
        });
      },

      async readLink({ body }) {
        const { kind, email, role } = await requireLink(db, body.token);
        return { kind, email, role };
      },

      async useLink({ actor, body, headers }) {
        const email = (await requireLink(db, body.token)).email ?? body.email;
        if (!email) throw new ApiError(400, 'invalid_request', 'the first admin must give an email address');
        const hash = await hashPassword(body.password);
        const joined = await changeTeam(services, async (tx) => {
          const { id, kind, role } = await requireLink(tx, body.token);
          await tx.deleteFrom('links').where('id', '=', id).execute();
          const member =
            kind === 'password'
              ? (await findMember(tx, 'email', email))!
              : await addMember(tx, { email, name: body.name, role });
          if (body.name) await tx.updateTable('users').set({ name: body.name }).where('id', '=', member.id).execute();
          await storePassword(tx, member.id, hash);
          const action = kind === 'password' ? 'member.set-password' : 'member.join';
          await recordAudit(tx, actingAs(member, actor), { action, target: email, details: { role: member.role } });
          if (body.revokeTokens) await revokeAllTokens(tx, actingAs(member, actor), member.id);
          return { ...member, name: body.name ?? member.name };
        });
        return startSession(joined, actor, headers);
      },

      ...singleSignOnHandlers(services, recordFailure),
    },

    chores: [
      {
        name: 'forget expired sessions and codes',
        everyMs: 60 * minute,
        async run() {
          for (const table of ['sessions', 'verifications', 'links', 'deviceLogins'] as const)
            await db.deleteFrom(table).where('expiresAt', '<', now()).execute();
        },
      },
    ],
  };
}

function wrongPassword(): ApiError {
  return new ApiError(401, 'wrong_password', 'the email address or the password is wrong');
}
