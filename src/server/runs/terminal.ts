import type { WebSocket } from 'ws';
import { runRoutes, terminalInputSchema } from '../../protocol/runs.ts';
import { oneLine } from '../../text/printable.ts';
import { parseJson } from '../../text/record.ts';
import type { RouteCall, Services } from '../feature.ts';
import { isStillAllowed, recheckMs } from '../http/access.ts';
import { openStream } from '../runners/relay.ts';
import type { Connection } from '../runners/runners.ts';

const mostUnsentBytes = 8 * 1024 ** 2;
const [normal, badMessage, refused, failed] = [1000, 1007, 1008, 1011];

/** Joins a browser's socket to a run's terminal. Nothing that passes is kept. */
export function relayTerminal(
  services: Services,
  call: RouteCall<typeof runRoutes.attachRun>,
  connection: Connection,
  socket: WebSocket,
): void {
  const close = (code: number, reason = '') => {
    stream.close();
    // A reason may have 123 bytes.
    socket.close(
      code,
      oneLine(reason)
        .replace(/[^ -~]/g, '?')
        .slice(0, 120),
    );
  };
  const stream = openStream(services, connection, ['attachTerminal', { runId: call.params.runId, ...call.query }], {
    onEvent(event) {
      if (socket.bufferedAmount > mostUnsentBytes) close(failed, 'the connection is too slow for this terminal');
      else if (event.type === 'terminal') socket.send(Buffer.from(event.bytes, 'base64'));
    },
    onEnd: (error) => close(error ? failed : normal, error?.message),
  });

  const timer = setInterval(() => {
    socket.ping();
    const allowed = isStillAllowed(services, runRoutes.attachRun, call);
    const checked = allowed.then((yes) => yes || close(refused, 'you may no longer attach'));
    services.background.start('checking access to a terminal', checked);
  }, recheckMs);

  socket.on('message', (data: Buffer) => {
    if (socket.readyState !== socket.OPEN) return;
    const { data: input } = terminalInputSchema.safeParse(parseJson(data.toString()));
    if (!input) close(badMessage, 'expected input or resize, as JSON');
    else if (input.type === 'input')
      stream.tell('typeInTerminal', { bytes: Buffer.from(input.data).toString('base64') });
    else stream.tell('resizeTerminal', { columns: input.columns, rows: input.rows });
  });
  socket.on('close', () => {
    clearInterval(timer);
    stream.close();
  });
}
