import { isBytes, type Refusal, type Route } from './route.ts';

/** Every error that a route can give: its own, and those that follow from its access and its input. */
export function errorsOf(route: Route): Refusal[] {
  const { access, path, query, body, response, errors = [] } = route;
  const hasParams = path.includes(':');
  const implied: Record<Refusal, unknown> = {
    '400 invalid_request': hasParams || query || body,
    '401 unauthenticated': access !== 'public',
    '403 forbidden': ['viewer', 'operator', 'admin'].includes(access),
    '403 cross_origin': access !== 'machine' && acts(route),
    // An upload makes what it names, and a program with a wrong address learns only that it is not let in.
    '404 not_found': hasParams && access !== 'machine' && !isBytes(body),
    '408 stalled': body,
    '413 too_large': body,
    '426 upgrade_required': response === 'socket',
    '500 internal': true,
    '503 unavailable': true,
  };
  const all = (Object.keys(implied) as Refusal[]).filter((refusal) => implied[refusal]);
  return [...new Set([...all, ...errors, ...(route.asksRunner ? withoutAnswer : [])])].sort();
}

/** Whether a call does more than read. */
export function acts({ method, response }: Route): boolean {
  return method !== 'GET' || response === 'socket';
}

const withoutAnswer: Refusal[] = ['502 bad_answer', '503 runner_offline', '504 runner_timeout'];
