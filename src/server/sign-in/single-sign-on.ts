import { parse, serialize } from 'hono/utils/cookie';
import { hasCode } from '../../error.ts';
import { notFound } from '../../protocol/errors.ts';
import { pages } from '../../protocol/pages.ts';
import type { signInRoutes, SignOnFailure } from '../../protocol/sign-in.ts';
import { actingAs, recordAudit } from '../audit/record.ts';
import { day, minute } from '../clock.ts';
import type { Services, Feature } from '../feature.ts';
import { RateLimit } from '../http/rate-limit.ts';
import { findMember } from '../members/members.ts';
import { adoptGroups } from '../sets/groups.ts';
import type { RecordFailure } from './failed-sign-ins.ts';
import { currentAttempt, fromProvider, providerIsSilent, type Attempt } from './provider.ts';

type SingleSignOnRoutes = Pick<typeof signInRoutes, 'startSingleSignOn' | 'finishSingleSignOn'>;

/** Where the person was going. It outlasts the attempt, so that one which has expired can be made again. */
const nextCookie = 'skillmoat.next';

/** What better-auth's and the provider's codes mean, when the provider has named nobody. */
const failureByCode = new Map<string | null, SignOnFailure>([
  ['access_denied', 'denied'],
  ['consent_required', 'denied'],
  ['state_mismatch', 'expired'],
  ['state_not_found', 'expired'],
  ['server_error', 'unavailable'],
  ['temporarily_unavailable', 'unavailable'],
]);

export function singleSignOnHandlers(
  services: Services,
  recordFailure: RecordFailure,
): Feature<SingleSignOnRoutes>['handlers'] {
  const { db, sessions, url, log } = services;
  const starts = new RateLimit(300, 10 * minute);
  const auth = () => {
    if (!sessions.provider) throw notFound('single sign-on on this server');
    return sessions.authWithProvider();
  };

  /** better-auth's answer to the provider's redirect; `undefined` if the provider does not answer. */
  async function finish(request: Request, attempt: Attempt): Promise<Response | undefined> {
    const { pathname, search } = new URL(request.url);
    const callback = new Request(url + pathname + search, { headers: request.headers });
    try {
      const { handler } = await auth();
      return await fromProvider(currentAttempt.run(attempt, () => handler(callback)));
    } catch (error) {
      if (hasCode(error, 'unavailable')) return undefined;
      throw error;
    }
  }

  async function failureOf(code: string | null, { identity, isUnanswered }: Attempt): Promise<SignOnFailure> {
    if (isUnanswered) return 'unavailable';
    if (!identity) return failureByCode.get(code) ?? 'misconfigured';
    if (!identity.email) return 'no_email';
    if (!identity.isVerified) return 'unverified_email';
    const member = await findMember(db, 'email', identity.email);
    if (!member) return 'not_invited';
    return member.disabled ? 'disabled' : 'misconfigured';
  }

  return {
    async startSingleSignOn({ actor, body, headers }) {
      starts.take(actor.address ?? '');
      const { api } = await auth();
      const response = await fromProvider(
        api.signInSocial({
          body: { provider: 'oidc', callbackURL: url + body.next, errorCallbackURL: url + pages.signIn },
          asResponse: true,
        }),
      );
      if (!response.ok) throw providerIsSilent();
      passCookies(response, headers);
      const keeping = { path: '/api/v1/auth', maxAge: day / 1000, httpOnly: true, secure: url.startsWith('https:') };
      headers.append('set-cookie', serialize(nextCookie, body.next, { ...keeping, sameSite: 'Lax' }));
      return { url: ((await response.json()) as { url: string }).url };
    },

    async finishSingleSignOn({ actor, request, headers }) {
      const attempt: Attempt = {};
      const response = await finish(request, attempt);
      const cookie = (response ? passCookies(response, headers) : []).map((line) => line.split(';')[0]).join('; ');
      const member = await sessions.callerOf(new Headers({ cookie }));
      const location = new URL(response?.headers.get('location') ?? pages.signIn, url);
      if (member) {
        const groups = attempt.isUnanswered ? undefined : attempt.identity?.groups;
        if (groups) await adoptGroups(services, actingAs(member, actor), member, groups);
        await recordAudit(db, actingAs(member, actor), {
          action: 'session.start',
          target: member.email,
          details: { by: 'oidc' },
        });
        return location.href;
      }
      const code = location.searchParams.get('error');
      const reason = response ? await failureOf(code, attempt) : 'unavailable';
      log.warn('single sign-on failed', { reason, code, description: location.searchParams.get('error_description') });
      await recordFailure(actor, { email: attempt.identity?.email, by: 'oidc', reason });
      const next = parse(request.headers.get('cookie') ?? '', nextCookie)[nextCookie];
      return `${url}${pages.signIn}?${new URLSearchParams({ error: reason, ...(next && { next }) }).toString()}`;
    },
  };
}

/** Puts the cookies that better-auth sets on our own answer. */
export function passCookies(response: Response, headers: Headers): string[] {
  const cookies = response.headers.getSetCookie();
  for (const cookie of cookies) headers.append('set-cookie', cookie);
  return cookies;
}
