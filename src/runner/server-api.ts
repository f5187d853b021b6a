import type { Client } from '../protocol/client.ts';
import type { Context, Environment } from '../settings/context.ts';
import { connect, transfer } from '../sources/team/connect.ts';
import { isLoopback } from '../sources/team/credentials.ts';
import type { Runner } from './runner.ts';

/** The server's HTTP API, under the runner's own secret. */
export function serverApi(context: Context, server: Runner['server']): Client {
  return connect({ ...context, env: isLoopback(server.url) ? {} : context.env }, transfer, server);
}

/** The proxy through which the socket goes, if any. A server on this machine is never reached through one. */
export function proxyFor(env: Environment, url: string): string | undefined {
  const variable = (name: string) => (env[name] || env[name.toUpperCase()] || '').trim();
  const { protocol, host, hostname } = new URL(url);
  const proxy = (protocol === 'https:' && variable('https_proxy')) || variable('http_proxy');
  const isExempt = variable('no_proxy')
    .toLowerCase()
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, ''))
    .some((entry) => entry === '*' || [host, hostname].some((name) => `.${name}`.endsWith(`.${entry}`)));
  if (!proxy || isExempt || isLoopback(url)) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
