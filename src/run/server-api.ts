import type { Client } from '../protocol/client.ts';
import { connect, transfer } from '../protocol/connect.ts';
import type { Context } from '../settings/context.ts';
import { isLoopback, type Server } from '../settings/team-credentials.ts';

/** The server's HTTP API, under the runner's own secret. */
export function serverApi(context: Context, server: Server, bounds = transfer): Client {
  return connect({ ...context, env: isLoopback(server.url) ? {} : context.env }, bounds, server);
}
