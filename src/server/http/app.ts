import { randomUUID } from 'node:crypto';
import { Hono, type Context } from 'hono';
import { notFound } from '../../protocol/errors.ts';
import type { Route } from '../../protocol/route.ts';
import { routes } from '../../protocol/routes.ts';
import type { AnyFeature, Caller, Services } from '../feature.ts';
import { admit } from './access.ts';
import { answerWith, answerWithError, apiErrorOf } from './answer.ts';
import type { Bindings, Fetch } from './bindings.ts';
import { readInput } from './input.ts';
import { serveWebPages } from './web-pages.ts';

type Environment = { Bindings: Bindings; Variables: { route?: string; caller?: Caller; requestId: string } };

const everyAnswer = {
  // Whatever a skill holds, a browser that is sent straight to it runs and loads nothing.
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
  'cache-control': 'no-store',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

/** Joins each route of the table to its handler: access first, then the schemas, then the handler. */
export function createApp(services: Services, features: AnyFeature[], { trustProxy = false }): Fetch {
  const { log, metrics } = services;
  const handlers = new Map(features.flatMap((feature) => Object.entries(feature.handlers)));
  const gates = new Map(features.flatMap((feature) => Object.entries(feature.gates ?? {})));
  const app = new Hono<Environment>();

  app.use(async (c, next) => {
    const started = performance.now();
    c.set('requestId', randomUUID());
    await next();
    const { route = 'other', caller, requestId } = c.var;
    const { status, headers } = c.res;
    for (const [name, value] of Object.entries(everyAnswer)) if (!headers.has(name)) headers.set(name, value);
    headers.set('x-request-id', requestId);
    const ms = Math.round((performance.now() - started) * 10) / 10;
    metrics.countRequest(route, status, ms / 1000);
    const level = status < 400 && ['other', 'getHealth', 'getMetrics'].includes(route) ? 'debug' : 'info';
    const { code, details } = (c.error && apiErrorOf(c.error)) ?? {};
    const { method, path } = c.req;
    log[level]('request', {
      requestId,
      method,
      path,
      route,
      status,
      code,
      kind: details?.kind,
      ms,
      member: caller?.id,
    });
  });

  for (const [name, route] of Object.entries<Route>(routes)) {
    const handler = handlers.get(name);
    if (!handler) continue;
    app.on(route.method, route.path, async (c) => {
      c.set('route', name);
      const request = c.req.raw;
      const params = c.req.param() as Record<string, string>;
      const caller = await admit(services, route, request, params);
      c.set('caller', caller);
      await gates.get(name)?.(request);
      const call = {
        ...(await readInput(route, { params, query: c.req.query(), incoming: c.env.incoming })),
        caller,
        actor: { id: caller?.id ?? null, name: caller?.email ?? 'stranger', address: addressOf(c, trustProxy) },
        request,
        headers: new Headers(),
      };
      return answerWith(route, await handler(call as never), { ...c.env, headers: call.headers, log });
    });
  }

  serveWebPages(app);
  app.notFound((c) => answerWithError(notFound(`route ${c.req.method} ${c.req.path}`), c.var.requestId, log));
  app.onError((error, c) => answerWithError(error, c.var.requestId, log));
  return app.fetch;
}

function addressOf(c: Context<Environment>, trustProxy: boolean): string {
  const forwarded = trustProxy && c.req.header('x-forwarded-for')?.split(',').at(-1)?.trim().slice(0, 64);
  return forwarded || (c.env.incoming.socket.remoteAddress ?? '');
}
