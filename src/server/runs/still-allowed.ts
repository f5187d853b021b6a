import { ApiError } from '../../protocol/errors.ts';
import type { Route } from '../../protocol/route.ts';
import type { Services } from '../feature.ts';
import { admit } from '../http/access.ts';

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
