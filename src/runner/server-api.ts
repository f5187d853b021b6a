import type { Client } from '../protocol/client.ts';
import type { Context, Environment } from '../settings/context.ts';
import { connect, transfer } from '../sources/team/connect.ts';
import { isLoopback } from '../sources/team/credentials.ts';
import type { Runner } from './runner.ts';

/** The server's HTTP API, under the runner's own secret. */
export function serverApi(context: Context, server: Runner['server']): Client {
  return connect({ ...context, env: routeTo(context, server.url) }, transfer, server);
}

/** The variables that choose a proxy. A server on this machine is never reached through one. */
export function routeTo({ env }: Context, url: string): Environment {
  return isLoopback(url) ? {} : env;
}
