import { packageVersion } from '../../package.ts';
import { ApiError } from '../../protocol/errors.ts';
import type { signInRoutes } from '../../protocol/sign-in.ts';
import { actingAs, recordAudit, type Actor } from '../audit/record.ts';
import { minute, now } from '../clock.ts';
import type { Services, Feature } from '../feature.ts';
import { RateLimit } from '../http/rate-limit.ts';
import { addMember, changeTeam, findMember, hasAdmin } from '../members/members.ts';
import { requireLink } from '../members/one-use-links.ts';
import { projectsOf } from '../members/project-roles.ts';
import { readSetting } from '../settings/settings.ts';
import { revokeToken } from '../tokens/tokens.ts';
import { hashPassword, isPasswordOf, storePassword } from './passwords.ts';
import { passCookies, singleSignOnHandlers } from './single-sign-on.ts';

export function signInFeature(services: Services): Feature<typeof signInRoutes> {
  const { db, sessions, url } = services;
  const version = packageVersion();
  // By address too, so that a stranger's wrong guesses do not lock a member out.
  const failuresByMember = new RateLimit(10, 10 * minute);
  const failuresByAddress = new RateLimit(100, 10 * minute);

  async function startSession(email: string, password: string, actor: Actor, headers: Headers) {
    const response = await (await sessions.auth()).api.signInEmail({ body: { email, password }, asResponse: true });
    const member = response.ok && (await findMember(db, 'email', email));
    if (!member) throw new ApiError(401, 'wrong_password', 'the email address or the password is wrong');
    await recordAudit(db, actingAs(member, actor), {
      action: 'session.start',
      target: email,
      details: { by: 'password' },
    });
    passCookies(response, headers);
    return member;
  }

  async function limitingFailures<T>(email: string, { address = '' }: Actor, attempt: () => Promise<T>): Promise<T> {
    failuresByMember.take(`${address} ${email}`);
    failuresByAddress.take(address);
    const result = await attempt();
    failuresByMember.refund(`${address} ${email}`);
    failuresByAddress.refund(address);
    return result;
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

      signIn: ({ actor, body: { email, password }, headers }) =>
        limitingFailures(email, actor, () => startSession(email, password, actor, headers)),

      async signOut({ caller, actor, request, headers }) {
        if (caller.tokenId) return revokeToken(db, actor, caller, caller.tokenId);
        passCookies(await (await sessions.auth()).api.signOut({ headers: request.headers, asResponse: true }), headers);
        await recordAudit(db, actor, { action: 'session.end', target: caller.email });
      },

      async changePassword({ caller, actor, body }) {
        await limitingFailures(caller.email, actor, async () => {
          if (!(await isPasswordOf(db, caller.id, body.current)))
            throw new ApiError(400, 'wrong_password', 'the current password is wrong');
        });
        const hash = await hashPassword(body.password);
        await db.transaction().execute(async (tx) => {
          await storePassword(tx, caller.id, hash, caller.sessionId);
          // A link that was printed earlier would still replace the new password.
          await tx.deleteFrom('links').where('email', '=', caller.email).execute();
          await recordAudit(tx, actor, { action: 'member.set-password', target: caller.email });
        });
      },

      async readLink({ body }) {
        const { kind, email, role } = await requireLink(db, body.token);
        return { kind, email, role };
      },

      async useLink({ actor, body, headers }) {
        const email = (await requireLink(db, body.token)).email ?? body.email;
        if (!email) throw new ApiError(400, 'invalid_request', 'email: the first admin must give one');
        const hash = await hashPassword(body.password);
        await changeTeam(services, async (tx) => {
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
        });
        return startSession(email, body.password, actor, headers);
      },

      ...singleSignOnHandlers(services),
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
