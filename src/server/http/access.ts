import { ApiError } from '../../protocol/errors.ts';
import { acts } from '../../protocol/route-errors.ts';
import { expectedMemberHeader, type Route } from '../../protocol/route.ts';
import type { Caller, Services } from '../feature.ts';
import { requireProjectRole } from '../members/project-roles.ts';
import { readSetting } from '../settings/settings.ts';
import { callerWithToken } from '../tokens/tokens.ts';

/** Lets a request through to its route or throws. It runs before the request's input is read or anything it names is looked up. */
export async function admit(
  services: Services,
  route: Route,
  { headers }: Request,
  params: Record<string, string>,
): Promise<Caller | undefined> {
  const { db, sessions, url } = services;
  const { access } = route;

  if (access === 'machine') {
    if (!headers.get(route.credential ?? 'authorization')) throw unauthenticated();
    return undefined;
  }
  if (access === 'public') {
    if (acts(route) && headers.has('origin')) requireOwnOrigin(url, headers);
    return undefined;
  }

  const authorization = headers.get('authorization');
  const caller = await (authorization === null ? sessions.callerOf(headers) : callerWithToken(db, bearerOf(headers)));
  if (!caller) {
    if (access === 'directory' && authorization === null && (await readSetting(db, 'publicDirectory')))
      return undefined;
    throw unauthenticated(authorization === null ? undefined : 'the token is unknown, expired or revoked');
  }
  if ((headers.get(expectedMemberHeader) ?? caller.id) !== caller.id)
    throw new ApiError(401, 'unauthenticated', 'someone else has signed in with this browser');
  if (acts(route) && caller.sessionId) requireOwnOrigin(url, headers);
  if (access === 'admin') requireAdmin(caller);
  if (access === 'viewer' || access === 'operator') await requireProjectRole(db, caller, params.projectId!, access);
  return caller;
}

/** The secret after `Bearer`; empty if there is none. */
export function bearerOf(headers: Headers): string {
  return /^bearer +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1] ?? '';
}

export function requireAdmin(caller: Pick<Caller, 'role'>, deed = 'do this'): void {
  if (caller.role !== 'admin') throw new ApiError(403, 'forbidden', `only an admin may ${deed}`);
}

function unauthenticated(message = 'you are not signed in'): ApiError {
  return new ApiError(401, 'unauthenticated', message, { hint: 'run `skillmoat login`' });
}

/** A browser adds the cookie to any page's request, but says truthfully which page it was. Another port is another origin. */
function requireOwnOrigin(url: string, headers: Headers): void {
  const origin = headers.get('origin');
  if (origin === url || origin === `${new URL(url).protocol}//${headers.get('host')}`) return;
  throw new ApiError(403, 'cross_origin', "a browser may change things only from this server's own pages", {
    hint: 'behind a proxy, start the server with --url and the address that people use',
  });
}

/** How often a stream that stays open shows that it is alive, and asks again whether its reader may have it. */
export const recheckMs = 20_000;

/** Whether the request that opened a stream would be let through now. */
export function isStillAllowed(
  services: Services,
  route: Route,
  { request, params }: { request: Request; params: Record<string, string> },
): Promise<boolean> {
  return admit(services, route, request, params).then(
    () => true,
    (error: unknown) => (error instanceof ApiError ? false : Promise.reject(error)),
  );
}
