import type { Context } from '../../settings/context.ts';
import { ScanThread } from '../../trust/scan-thread.ts';

export type Scanner = Pick<ScanThread, 'bundle' | 'folder'>;

/** Gives an action a scanner that does not hold up the thread which relays logs. */
export async function withScanner<T>(context: Context, action: (scan: Scanner) => Promise<T>): Promise<T> {
  const thread = new ScanThread(context);
  try {
    return await action(thread);
  } finally {
    await thread.stop();
  }
}
