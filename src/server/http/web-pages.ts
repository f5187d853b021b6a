import { existsSync } from 'node:fs';
import { serveStatic } from '@hono/node-server/serve-static';
import type { Env, Hono } from 'hono';
import { compress } from 'hono/compress';
import { packagePath } from '../../package.ts';

/** Only the package's own scripts and styles run, and nothing loads from another address. */
const pagePolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

const forPrograms = /^\/api(\/|$)|\/\.well-known\//;

/** Serves `dist/web`. Any other path that could be a page gets `index.html`, whose script routes it. */
export function serveWebPages<E extends Env>(app: Hono<E>): void {
  const root = packagePath('dist/web');
  if (!existsSync(root)) return;
  const file = serveStatic<E>({ root });
  const index = serveStatic<E>({ root, path: 'index.html' });
  const nothing = async () => {};

  app.get('/assets/*', compress({ encoding: 'gzip' }));
  app.get('*', async (c, next) => {
    if (forPrograms.test(c.req.path)) return next();
    // The build puts a hash of the content in each asset's name.
    const isAsset = c.req.path.startsWith('/assets/');
    const response = (await file(c, nothing)) ?? (isAsset ? undefined : await index(c, nothing));
    if (!response) return next();
    response.headers.set('content-security-policy', pagePolicy);
    response.headers.set('cache-control', isAsset ? 'public, max-age=31536000, immutable' : 'no-cache');
    return response;
  });
}
