import { notAnswering, notFound } from '../../protocol/errors.ts';
import { pages } from '../../protocol/pages.ts';
import type { signInRoutes } from '../../protocol/sign-in.ts';
import { actingAs, recordAudit } from '../audit/record.ts';
import { minute } from '../clock.ts';
import type { Services, Feature } from '../feature.ts';
import { RateLimit } from '../http/rate-limit.ts';
import { fromProvider } from './provider.ts';

type SingleSignOnRoutes = Pick<typeof signInRoutes, 'startSingleSignOn' | 'finishSingleSignOn'>;

export function singleSignOnHandlers({ db, sessions, url }: Services): Feature<SingleSignOnRoutes>['handlers'] {
  const starts = new RateLimit(300, 10 * minute);
  const auth = () => {
    if (!sessions.provider) throw notFound('single sign-on on this server');
    return sessions.authWithProvider();
  };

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
      if (!response.ok) throw notAnswering('the single sign-on provider');
      passCookies(response, headers);
      return { url: ((await response.json()) as { url: string }).url };
    },

    async finishSingleSignOn({ actor, request, headers }) {
      const { pathname, search } = new URL(request.url);
      const callback = new Request(url + pathname + search, { headers: request.headers });
      const response = await fromProvider((await auth()).handler(callback));
      const cookie = passCookies(response, headers)
        .map((line) => line.split(';')[0])
        .join('; ');
      const member = await sessions.callerOf(new Headers({ cookie }));
      const location = new URL(response.headers.get('location') ?? pages.signIn, url);
      if (member) {
        await recordAudit(db, actingAs(member, actor), {
          action: 'session.start',
          target: member.email,
          details: { by: 'oidc' },
        });
        return location.href;
      }
      const error = location.searchParams.get('error') ?? 'failed';
      return `${url}${pages.signIn}?error=${error === 'signup_disabled' ? 'not_invited' : encodeURIComponent(error)}`;
    },
  };
}

/** Puts the cookies that better-auth sets on our own answer. */
export function passCookies(response: Response, headers: Headers): string[] {
  const cookies = response.headers.getSetCookie();
  for (const cookie of cookies) headers.append('set-cookie', cookie);
  return cookies;
}
