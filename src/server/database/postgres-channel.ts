import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { messageOf } from '../../error.ts';
import { within } from '../clock.ts';
import type { Log } from '../log.ts';
import type { Channel, ChannelListener } from './database.ts';

/** A notification holds fewer than 8,000 bytes. */
const pieceLength = 7900;

/**
 * LISTEN and NOTIFY on a connection of their own. A message goes as the numbered pieces of one transaction, which
 * PostgreSQL delivers in order and with no other between them.
 */
export async function openChannel(url: string, listener: ChannelListener, log: Log): Promise<Channel> {
  const closing = new AbortController();
  let current = await connect();
  // A connection that only listens would never learn that the network has dropped it.
  const probing = setInterval(() => void query('select 1').catch(() => {}), 15_000);

  /** After any failure it starts afresh, which tells everyone of the gap. */
  async function query(text: string, values?: unknown[]): Promise<void> {
    const client = current;
    await client.query(text, values).catch((error: unknown) => {
      void client.end();
      throw error;
    });
  }

  async function connect(): Promise<Client> {
    const client = new Client({
      connectionString: url,
      application_name: 'skillmoat channel',
      connectionTimeoutMillis: 10_000,
      query_timeout: 30_000,
    });
    client.on('error', (error) => log.warn('lost the connection to other replicas', { error: error.message }));
    try {
      await client.connect();
      const { rows } = await client.query<{ pid: number }>('select pg_backend_pid() as pid');
      let pieces: string[] = [];
      client.on('notification', ({ processId, payload = '' }) => {
        if (processId === rows[0]!.pid) return;
        const [left, piece = ''] = payload.split(' ');
        pieces.push(piece);
        if (left !== '0') return;
        const message = Buffer.from(pieces.join(''), 'base64');
        pieces = [];
        listener.onMessage(message);
      });
      await client.query('listen skillmoat');
    } catch (error) {
      await client.end();
      throw error;
    }
    return client.once('end', () => void reconnect());
  }

  async function reconnect(): Promise<void> {
    while (!closing.signal.aborted) {
      try {
        await sleep(250, undefined, { signal: closing.signal });
        current = await connect();
        return closing.signal.aborted ? await current.end() : listener.onGap();
      } catch (error) {
        log.debug('cannot reach other replicas yet', { error: messageOf(error) });
      }
    }
  }

  return {
    async send(message) {
      const text = message.toString('base64');
      const count = Math.ceil(text.length / pieceLength);
      const pieces = Array.from(
        { length: count },
        (_, at) => `${count - at - 1} ${text.slice(at * pieceLength, (at + 1) * pieceLength)}`,
      );
      await query(`select pg_notify('skillmoat', piece) from unnest($1::text[]) as piece`, [pieces]);
    },
    close() {
      closing.abort();
      clearInterval(probing);
      return within(2000, current.end(), () => void current.connection.stream.destroy());
    },
  };
}
