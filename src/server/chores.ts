import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../error.ts';
import type { Chore, Services } from './subject.ts';

/** Repeats a chore until shutdown begins, and resolves once its last round has ended. */
export async function repeatChore(chore: Chore, { log, stopping }: Services): Promise<void> {
  while (!stopping.aborted) {
    await chore.run().catch((error: unknown) => log.error('a chore failed', { chore: chore.name, error }));
    await sleep(chore.everyMs, undefined, { signal: stopping }).catch((error: unknown) => {
      if (!hasCode(error, 'ABORT_ERR')) throw error;
    });
  }
}
