import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exclusively } from '../../files/exclusively.ts';
import { isRunning, processIdentity } from '../../files/process-identity.ts';
import { readFolder } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';

interface Ticket {
  /** How many runs that came earlier are still waiting or working. */
  ahead(): number;
  release(): void;
}

/**
 * Joins the machine's queue. A run keeps its ticket until it ends and starts when fewer than the limit are ahead of it,
 * which gives both the limit and the order. The ticket of a dead process does not count.
 */
export async function takeTicket(context: Context): Promise<Ticket> {
  const folder = join(context.folders.state, 'run-queue');
  const living = () =>
    readFolder(folder).flatMap(({ name }) => {
      const [place, holder] = name.split('_');
      if (holder && isRunning(holder)) return [Number(place)];
      if (holder) rmSync(join(folder, name), { force: true });
      return [];
    });

  mkdirSync(folder, { recursive: true });
  return exclusively(join(folder, 'lock'), () => {
    const place = Math.max(0, ...living()) + 1;
    const path = join(folder, `${place}_${processIdentity()}`);
    writeFileSync(path, '');
    return {
      ahead: () => living().filter((other) => other < place).length,
      release: () => rmSync(path, { force: true }),
    };
  });
}
