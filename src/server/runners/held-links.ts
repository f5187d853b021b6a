import type { WebSocket } from 'ws';
import { now } from '../clock.ts';
import type { Services } from '../feature.ts';
import { runnersWithWork } from '../runs/dispatch.ts';
import { Link, type Dialler } from './link.ts';

/** The runners' sockets that this replica holds. */
export class HeldLinks {
  readonly #services: Services;
  readonly #links = new Set<Link>();

  constructor(services: Services) {
    this.#services = services;
    services.metrics.gauge(
      'skillmoat_runner_connections',
      'Runners connected to this replica.',
      () => this.#links.size,
    );
  }

  accept(socket: WebSocket, runner: Dialler): void {
    const { bus, background } = this.#services;
    const link = new Link(this.#services, socket, runner);
    const unsubscribe = bus.subscribe('presence', runner.id, ({ opened, closed }) => {
      if (!closed && opened !== link.id) background.start('checking a runner', this.#vouchFor([link]));
    });
    this.#links.add(link);
    socket.on('close', () => {
      this.#links.delete(link);
      unsubscribe();
    });
  }

  /** Keeps them counted as online, and makes up for any word of new work that was lost or had to wait. */
  async tend(): Promise<void> {
    if (this.#links.size === 0) return;
    for (const link of this.#links) link.keepAlive();
    await this.#vouchFor([...this.#links]);
    const waiting = await runnersWithWork(this.#services.db);
    for (const link of this.#links) if (link.hasJoined && waiting.has(link.runnerId)) link.dispatch();
  }

  /** Closes each that is no longer its runner's current one. */
  async #vouchFor(candidates: Link[]): Promise<void> {
    const { db } = this.#services;
    const links = candidates.filter(({ hasJoined }) => hasJoined);
    if (links.length === 0) return;
    const ids = (key: 'id' | 'runnerId') => links.map((link) => link[key]);
    const rows = await db
      .updateTable('runners')
      .set({ seenAt: now() })
      .where('id', 'in', ids('runnerId'))
      .where('connectionId', 'in', ids('id'))
      .returning('connectionId')
      .execute();
    const current = new Set(rows.map(({ connectionId }) => connectionId));
    for (const link of links.filter(({ id }) => !current.has(id))) {
      const runner = await db.selectFrom('runners').select('id').where('id', '=', link.runnerId).executeTakeFirst();
      link.close(runner ? 'replaced' : 'revoked');
    }
  }
}
