import type { IncomingMessage } from 'node:http';
import type { WebSocket } from 'ws';

/** What comes with each request from Node's server. */
export interface Bindings {
  incoming: IncomingMessage;
  /** Present if the client asks for a WebSocket. Calling it accepts. */
  upgrade?: (take: (socket: WebSocket) => void) => void;
}

export type Fetch = (request: Request, bindings: Bindings) => Response | Promise<Response>;
