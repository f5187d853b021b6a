import { setTimeout as sleep } from 'node:timers/promises';
import { ignoring } from '../error.ts';
import type { Chore, Services } from './feature.ts';

/** Repeats a chore until shutdown begins, and resolves once its last round has ended. */
export async function repeatChore(chore: Chore, { log, stopping }: Services): Promise<void> {
  while (!stopping.aborted) {
    await chore.run().catch((error: unknown) => log.error('a chore failed', { chore: chore.name, error }));
    await rest(chore.everyMs, stopping);
  }
}

/** Waits, but not into shutdown. */
export async function rest(ms: number, stopping: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal: stopping }).catch(ignoring('ABORT_ERR'));
}
