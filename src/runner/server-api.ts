import type { Client } from '../protocol/client.ts';
import { connect, transfer } from '../protocol/connect.ts';
import type { Context } from '../settings/context.ts';
import { isLoopback } from '../settings/team-credentials.ts';
import type { Runner } from './runner.ts';

/** The server's HTTP API, under the runner's own secret. */
export function serverApi(context: Context, server: Runner['server']): Client {
  return connect({ ...context, env: isLoopback(server.url) ? {} : context.env }, transfer, server);
}
